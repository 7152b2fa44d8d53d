# The pod under test. It has no same_when, which would hide a request that opened two cases.
version: 1
client: Example Joinery
locale: en-GB
timezone: Europe/London
backend: none
job:
  name: expenses
  does: Reimburses staff for company spending
  currency: GBP
  requesters: [people]
  several: together
  fields:
    - {name: merchant, type: text}
    - {name: date, type: date}
    - {name: amount, type: money, labels: [total]}
  total: amount
  approvals:
    - {by: [manager]}
    - {by: [director], above: 500}
  remind_after: 1 workday
  expire_after: 30 days
  produces: Expense claim
  send_to: [finance, books]
triggers:
  - {name: receipts, kind: email, system: post}
  - {name: api, kind: webhook}
people:
  - {id: lead, name: Operations Lead, email: lead@example.test, owner: true}
  - {id: manager, name: Workshop Manager, email: manager@example.test}
  - {id: director, name: Managing Director, email: director@example.test}
  - {id: finance, name: Finance Officer, email: finance@example.test}
  - {id: joiner, name: Site Joiner, email: joiner@example.test}
systems:
  - {name: post, kind: mailbox}
  - {name: books, kind: webhook}
members:
  coordinator:
    kind: agent
    job: Takes in each request
    wires: [{to: reader, when: out.accepted}]
  reader:
    kind: agent
    job: Reads each document into fields
    wires:
      - {to: checker, when: out.complete}
      - {to: question, when: not out.complete, max_rounds: 3}
  checker:
    kind: agent
    job: Tests each case against the rules
    wires:
      - {to: approval, when: out.complete}
      - {to: question, when: not out.complete, max_rounds: 3}
  question:
    kind: gate
    job: Asks a person for what is missing
    wires: [{to: reader, verdict: answered}]
  approval:
    kind: gate
    job: Waits for the approvers to decide
    wires:
      - {to: finisher, verdict: approved}
      - {to: question, verdict: returned, max_rounds: 2}
  finisher:
    kind: finisher
    job: Issues the approved document
  supervisor:
    kind: agent
    job: Tells the owner of every held case
