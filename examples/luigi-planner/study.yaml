name: luigi-planner
target:
  repo: .
  edit: [prompts]
  setup: python3 -m pip install --quiet --target .packages 'luigi>=3.6,<4'
dataset:
  file: ideas.csv
proposer: { kind: model, model: gpt-4.1 }
sandbox:
  model: { model: gpt-4.1-mini }
evaluators:
  - kind: dataset
    task:
      stages:
        - name: outline
          run: sh stage.sh Outline
          edit: [prompts/outline.md]
          outputs: [run/outline.md]
        - name: risks
          run: sh stage.sh Risks
          needs: [outline]
          edit: [prompts/risks.md]
          outputs: [run/risks.md]
          scorers:
            - kind: judge
              name: specific
              model: gpt-4.1
              rubric:
                1: The risks would fit any project.
                2: Some risks name details of this project.
                3: Every risk names a detail of this project.
                4: Every risk names a detail of this project, and how to notice it early.
        - name: plan
          run: sh stage.sh Plan
          needs: [outline, risks]
          edit: [prompts/plan.md]
          outputs: [run/plan.md]
          scorers:
            - kind: judge
              name: usable
              model: gpt-4.1
              pairwise: Someone could start on the plan tomorrow, and it answers the risks.
objective:
  weights: { specific: 0.5, usable: 0.5 }
  goal: maximize
stop: { candidates: 10, usd: 5 }
