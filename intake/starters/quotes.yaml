# Sales prices a job, and the customer gets a quote without the costs.
version: 1
client: Example Studio
locale: en-US
timezone: America/New_York
backend: crm

job:
  name: quotes
  does: Issues priced quotes to customers
  currency: USD
  requesters: [people]
  several: together
  fields:
    # Once for the whole quote.
    - {name: customer, type: text, per: case}
    - {name: customer_email, type: email, per: case}
    # Once for each line. The customer never sees an internal field.
    - {name: description, type: text}
    - {name: quantity, type: number}
    - {name: price, type: money}
    - {name: cost, type: money, internal: true}
    # Worked out by the pod.
    - {name: line_price, type: money, compute: quantity * price}
    - {name: line_cost, type: money, compute: quantity * cost, internal: true}
    - {name: margin, type: number, per: case, compute: 1 - sum(line_cost) / sum(line_price), internal: true}
  total: line_price
  never:
    - {when: margin < 0, say: We do not sell at a loss}
  at_most: {count: 3, per: customer_email, within: 168h} # three quotes a week to one customer
  approvals:
    - {by: [sales_lead]}
    - {by: [finance], when: margin < 0.3 or total > 25000} # thin or large deals
  produces: Quote
  send_to:
    - field.customer_email
    - {to: crm, tool: create_quote, args: {account: customer, value: total}}

triggers:
  - {name: request, kind: form}

people:
  - {id: partner, name: Managing Partner, email: partner@example.test, owner: true}
  - {id: sales_lead, name: Sales Lead, email: sales@example.test}
  - {id: finance, name: Finance Lead, email: finance@example.test}
  - {id: rep, name: Account Executive, email: rep@example.test}

systems:
  - {name: mail, kind: mailbox, holds: The sales mailbox}
  - {name: crm, kind: mcp, holds: Customers with their quotes}
