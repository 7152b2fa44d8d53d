# Customers write in, and get a reply that a person has approved.
version: 1
client: Example Cycles
locale: de-DE
timezone: Europe/Berlin
backend: none

job:
  name: support
  does: Answers customer mail
  requesters: [anyone]
  ask: desk
  several: together
  fields:
    - {name: topic, type: choice, options: [order, repair, return, other], optional: true}
    - {name: order_number, type: text, labels: [order, Bestellnummer], optional: true}
    - name: reply
      type: text
      draft: A short answer in the customer's language # the drafter's brief
      uses: [shop]
  approvals:
    - {by: [desk, lead]} # either one is enough
  remind_after: 4h
  expire_after: 48h
  produces: Reply
  message: reply # the customer gets these words and no PDF
  send_to: [requester]

triggers:
  - {name: help, kind: email, system: mail}

people:
  - {id: lead, name: Shop Lead, email: lead@example.test, owner: true}
  - {id: desk, name: Service Desk, email: desk@example.test}

systems:
  - {name: mail, kind: mailbox, holds: The help mailbox}
  - {name: shop, kind: mcp, holds: Orders}
