name: ticket-classifier
target:
  files:
    prompt.md: |
      Which team should get this ticket: billing, orders, returns, accounts, security or product?
      Answer with the team alone, in lower case.

      Ticket: {{text}}
  edit: [prompt.md]
dataset:
  file: tickets.csv
  expected: team
  split: { fit: 200, validation: 100, test: 300 }
proposer: { kind: model, model: gpt-4.1 }
evaluators:
  - kind: dataset
    task: { prompt: prompt.md, model: gpt-4.1-nano, temperature: 0 }
    scorers: [{ kind: equals, name: accuracy }]
objective: { metric: accuracy, goal: maximize }
stop: { candidates: 15, target: 0.92, usd: 5 }
