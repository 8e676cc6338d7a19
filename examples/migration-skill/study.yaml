name: migration-skill
target:
  repo: .
  edit: [SKILL.md]
dataset:
  file: cases
proposer: { kind: model, model: gpt-4.1 }
sandbox:
  ports: [4780]
  env: { REGISTRY: "http://127.0.0.1:4780" }
evaluators:
  - kind: dataset
    task:
      run: node agent.mjs
      sandbox: { model: { model: gpt-4.1-mini } }
      # Each run gets an empty project, so none is credited with what another left there.
      before: curl -fsS -X PUT "$REGISTRY/$BELAY_RUN_ID"
      after: curl -fsS -X DELETE "$REGISTRY/$BELAY_RUN_ID"
      concurrency: 4
    scorers:
      - { kind: command, run: node score.mjs, metrics: [correctness, completeness] }
      - { kind: turns, name: efficiency, budget: 12 }
objective:
  weights: { correctness: 0.5, completeness: 0.3, efficiency: 0.2 }
  goal: maximize
stop: { stall: 5, usd: 5 }
