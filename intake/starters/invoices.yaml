# Suppliers send invoices, and the accounts get an authorisation to pay.
version: 1
client: Example Wholesale
locale: en-US
timezone: America/Chicago
backend: books # the accounts stay the system of record

job:
  name: invoices
  does: Clears supplier invoices for payment
  currency: USD
  requesters: [anyone]
  ask: buyer # questions stay in the firm and do not go to the supplier
  several: apart # each invoice is decided by itself
  fields:
    - {name: supplier, type: text, labels: [supplier, vendor, seller]}
    - {name: number, type: text, labels: [invoice number, invoice no, "invoice #"]}
    - {name: date, type: date, labels: [invoice date, date]}
    - {name: amount, type: money, labels: [amount due, balance due, total]}
    - {name: account, type: text, labels: [iban, bank account], optional: true}
  total: amount
  same_when: [supplier, number]
  remember: {supplier: [account]} # new bank details are a common sign of fraud
  flags:
    - {when: "order_found != 'matched'", say: No matching purchase order}
  never_above: 250000
  approvals:
    - {by: [buyer, controller]}
    - {by: [controller, treasurer, president], above: 10000, need: 2}
  produces: Payment authorisation
  send_to: [books]

specialists:
  - name: matcher
    job: Finds the purchase order behind each invoice
    uses: [orders]
    yields:
      - {name: order_found, type: choice, options: [matched, differs, missing]}

triggers:
  - {name: inbox, kind: email, system: gmail}
  - {name: portal, kind: webhook}

people:
  - {id: controller, name: Controller, email: controller@example.test, owner: true, reach: gmail}
  - {id: buyer, name: Head Buyer, email: buyer@example.test, reach: gmail}
  - {id: treasurer, name: Treasurer, email: treasurer@example.test, reach: teams}
  - {id: president, name: President, email: president@example.test}

systems:
  - {name: gmail, kind: mailbox, holds: The payables mailbox}
  - {name: teams, kind: teams, holds: Team chat}
  - {name: books, kind: webhook, holds: The accounts}
  - {name: orders, kind: mcp, holds: Purchase orders, can: [decide]}
  - name: procurement # the only system here that passes the membership bar
    kind: webhook
    holds: The purchasing department's own agent
    can: [decide, ask, negotiate, answer_for]
    job: Confirms that the goods arrived
