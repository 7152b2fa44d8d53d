# yaml-language-server: $schema=pod.schema.json
# This file is the pod: who takes part, who approves what, and where a case goes
# next. After an edit, run podwright check and then podwright apply. It holds no
# secrets; those go in .env.
version: 1
client: Example Wholesale
# How dates and numbers are written here, and whose clock counts.
locale: en-US
timezone: America/Chicago
# books stays the system of record, so no records table is built beside it. The
# pod keeps only its own cases and ledger.
backend: books

job:
  name: invoices
  does: Clears supplier invoices for payment
  currency: USD
  # Requests are taken from anyone, outsiders included.
  requesters: [anyone]
  # Questions go to Head Buyer.
  ask: buyer
  # Several documents in one request make one case each.
  several: apart
  # What a case holds: each field once for every item, unless it says per: case.
  fields:
    - {name: supplier, type: text, labels: [supplier, vendor, seller]}
    - {name: number, type: text, labels: [invoice number, invoice no, "invoice #"]}
    - {name: date, type: date, labels: [invoice date, date]}
    - {name: amount, type: money, labels: [amount due, balance due, total]}
    - {name: account, type: text, labels: [iban, bank account], optional: true}
  # The total is this field, added up over the items.
  total: amount
  # A case that agrees with an earlier one on these is held as a possible
  # duplicate.
  same_when: [supplier, number]
  # The pod remembers these details, and holds a case in which one has changed.
  remember: {supplier: [account]}
  # Every approver is warned of these. They stop nothing.
  flags:
    - {when: "order_found != 'matched'", say: No matching purchase order}
  # No larger total is issued, whoever approves.
  never_above: 250000
  # Every level that applies must approve, in this order.
  approvals:
    # Every case needs Head Buyer or Controller to approve.
    - {by: [buyer, controller]}
    # If the total is above 10000 USD, the case needs any 2 of Controller,
    # Treasurer and President to approve.
    - {by: [controller, treasurer, president], need: 2, above: 10000}
  # Whoever has not replied by then is reminded.
  remind_after: 1 workday
  # Then the case is held for the owner. Silence never approves.
  expire_after: 5 workdays
  # The title of the finished document.
  produces: Payment authorisation
  # Who gets the result, once it is approved.
  send_to:
    - books

# What sets the pod to work.
triggers:
  # Mail to gmail opens a case.
  - {name: inbox, kind: email, system: gmail}
  # Another program opens a case with POST /hooks/portal.
  - {name: portal, kind: webhook}

# Whatever cannot go on is held for the one who is the owner. A person with no
# reach is written to from the pod's mailbox, if it has one.
people:
  - {id: controller, name: Controller, email: controller@example.test, owner: true, reach: gmail}
  - {id: buyer, name: Head Buyer, email: buyer@example.test, reach: gmail}
  - {id: treasurer, name: Treasurer, email: treasurer@example.test, reach: teams}
  - {id: president, name: President, email: president@example.test}

# What the client already uses. Only a system that passes the membership bar has
# a seat in the pod.
systems:
  # A tool: it cannot decide, ask questions, negotiate or answer for an outcome.
  - {name: gmail, kind: mailbox, holds: The payables mailbox}
  # A tool: it cannot decide, ask questions, negotiate or answer for an outcome.
  - {name: teams, kind: teams, holds: Team chat}
  # A tool: it cannot decide, ask questions, negotiate or answer for an outcome.
  - {name: books, kind: webhook, holds: The accounts}
  # A tool: it can decide, but it cannot ask questions, negotiate or answer for
  # an outcome.
  - {name: orders, kind: mcp, holds: Purchase orders, can: [decide]}
  # A member: it can decide, ask questions, negotiate and answer for an outcome.
  - name: procurement
    kind: webhook
    holds: The purchasing department's own agent
    can: [decide, ask, negotiate, answer_for]
    job: Confirms that the goods arrived

# What the agents may use of a model, in one turn and in one day. These caps
# hold as they stand; to change them, remove the # signs.
# budget:
#   turn: {calls: 20, tokens: 200000, time: 5m}
#   day: {calls: 2000, tokens: 5000000, time: 8h}

# Each member has one job. A case leaves by the first wire that matches, and is
# held for the owner if none does or a wire runs out of rounds. An agent with a
# prompt runs on a model, if one is set: it follows its flow, can load its
# skills from the folder skills, and is offered only the tools listed.
members:
  # Every request enters here, so that who may ask is settled in one place.
  coordinator:
    kind: agent
    job: Takes in each request
    wires:
      - {to: reader, when: out.accepted}

  # The rules need values, each with its source. It never guesses.
  reader:
    kind: agent
    job: Reads each document into fields
    prompt: >-
      You are the reader for Example Wholesale, in a team with this job: Clears
      supplier invoices for payment. You report what documents say, and people
      decide.
    flow:
      - do: Load the skill reader
        why: It describes the fields that you fill
      - do: Find every item in the documents
        why: One file can hold several
      - do: Take each value from the words on the page
        why: Code checks it against them
      - do: Leave out whatever is absent or unclear
        why: A person can be asked about a gap but not about a guess
    skills: [reader]
    wires:
      - {to: matcher, when: out.complete}
      - {to: question, when: not out.complete, max_rounds: 3}

  # The job needs more than the request says. If it cannot run, the case goes
  # on, flagged.
  matcher:
    kind: agent
    job: Finds the purchase order behind each invoice
    uses: [orders]
    yields:
      - {name: order_found, type: choice, options: [matched, differs, missing]}
    prompt: >-
      You are the matcher for Example Wholesale, in a team with this job: Clears
      supplier invoices for payment. Your own part: Finds the purchase order
      behind each invoice. You report, and people decide.
    flow:
      - do: Load the skill matcher
        why: It describes the fields that you fill
      - do: Look up the facts with your tools
        why: A request is only what its sender says
      - do: Report only what the evidence shows
        why: Approvers rely on it
      - do: Leave out what you could not check
        why: No answer is not the same as no match
    skills: [matcher]
    # orders declares no tools yet, so this agent cannot consult it. Add this to
    # its entry under systems, with a reading tool's name for TOOL:
    #   tools: [{name: TOOL, reads: true, safe: true}]
    # Do so in intake.yaml and cast again, or in this file and write here:
    #   tools: [earlier_cases, traits, orders.TOOL]
    tools: [earlier_cases, traits]
    wires:
      - {to: procurement, when: out.complete}
      - {to: procurement, when: not out.complete}

  # A member: it can decide, ask questions, negotiate and answer for an outcome.
  # If it cannot run, the case goes on, flagged.
  procurement:
    kind: system
    job: Confirms that the goods arrived
    wires:
      - {to: question, when: out.asks, max_rounds: 3}
      - {to: checker, when: out.complete}
      - {to: checker, when: not out.complete}

  # The rules are tested first, so that nobody is asked to approve in vain.
  checker:
    kind: agent
    job: Tests each case against the rules
    wires:
      - {to: approval, when: out.complete}
      - {to: question, when: not out.complete, max_rounds: 3}

  # Doubt becomes one pointed question to a person.
  question:
    kind: gate
    job: Asks a person for what is missing
    wires:
      - {to: reader, verdict: answered}

  # People decide, level by level. A rejection ends the case, and silence holds
  # it for the owner.
  approval:
    kind: gate
    job: Waits for the approvers to decide
    wires:
      - {to: finisher, verdict: approved}
      - {to: question, verdict: returned, max_rounds: 2}

  # Only a finisher issues anything, and it checks the approvals and the rules
  # again first.
  finisher:
    kind: finisher
    job: Issues the approved document
    uses: [books]

  # No case may stop unnoticed. It watches all the others, so it needs no wire.
  supervisor:
    kind: agent
    job: Tells the owner of every held case
