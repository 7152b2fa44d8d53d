# The least pod: a coordinator, a reader and a checker, one approval, and the finisher.
version: 1
client: Benchmark
locale: en-GB
timezone: UTC
backend: books

job:
  name: bench
  does: Approves a reference
  requesters: [people]
  fields:
    - {name: reference, type: text}
  approvals:
    - {by: [manager]}
  produces: Approval
  send_to: [requester]

triggers:
  - {name: api, kind: webhook}

people:
  - {id: manager, name: Manager, email: manager@example.test, owner: true}
  - {id: clerk, name: Clerk, email: clerk@example.test}

systems:
  - {name: books, kind: none, holds: The records}
