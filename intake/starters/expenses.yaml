# Staff send in receipts, and finance gets an approved claim.
version: 1
client: Example Joinery
locale: en-GB # decides whether 03/04 is in March or April
timezone: Europe/London
backend: none # the firm has no system of record, so the pod keeps the claims

job:
  name: expenses
  does: Reimburses staff for company spending
  currency: GBP
  requesters: [people]
  several: together # five receipts in one mail make one claim
  fields:
    - {name: merchant, type: text, optional: true}
    - {name: date, type: date}
    - {name: amount, type: money, labels: [total, amount due, amount paid]}
    - {name: category, type: choice, options: [travel, meals, supplies, other], optional: true}
  total: amount
  same_when: [date, amount] # catches a receipt that is claimed twice
  flags:
    - {when: "category == 'meals' and amount > 60", say: Meal above the 60 limit}
  never_above: 10000
  approvals:
    - {by: [manager], else: [director]} # the director signs the manager's own claims
    - {by: [director], above: 500}
  remind_after: 1 workday
  expire_after: 3 workdays
  produces: Expense claim
  send_to: [finance]

triggers:
  - {name: receipts, kind: email, system: outlook}
  - {name: ask, kind: chat, system: slack}
  - {name: api, kind: webhook}
  - {name: claim, kind: form}
  - {name: morning, kind: schedule, cron: "0 8 * * 1-5", does: digest}

people:
  - {id: lead, name: Operations Lead, email: lead@example.test, owner: true, reach: slack}
  - {id: manager, name: Workshop Manager, email: manager@example.test, aliases: [workshop@example.test], reach: slack}
  - {id: director, name: Managing Director, email: director@example.test, reach: outlook}
  - {id: finance, name: Finance Officer, email: finance@example.test, reach: outlook}
  - {id: joiner, name: Site Joiner, email: joiner@example.test, reach: outlook}

systems:
  - {name: outlook, kind: mailbox, holds: The receipts mailbox}
  - {name: slack, kind: slack, holds: Team chat}
  - {name: box, kind: none, holds: Scanned paperwork}
