# yaml-language-server: $schema=pod.schema.json
# This file is the pod: who takes part, who approves what, and where a case goes
# next. After an edit, run podwright check and then podwright apply. It holds no
# secrets; those go in .env.
version: 1
client: Example Joinery
# How dates and numbers are written here, and whose clock counts.
locale: en-GB
timezone: Europe/London
# There is no system of record, so Supabase will hold the records. Until it is
# provisioned they are in the pod's folder, which suits a pilot.
backend: none

job:
  name: expenses
  does: Reimburses staff for company spending
  currency: GBP
  # Requests are taken from the people in this pod.
  requesters: [people]
  # Several documents in one request make one case.
  several: together
  # What a case holds: each field once for every item, unless it says per: case.
  fields:
    - {name: merchant, type: text, optional: true}
    - {name: date, type: date}
    - {name: amount, type: money, labels: [total, amount due, amount paid]}
    - {name: category, type: choice, options: [travel, meals, supplies, other], optional: true}
  # The total is this field, added up over the items.
  total: amount
  # A case that agrees with an earlier one on these is held as a possible
  # duplicate.
  same_when: [date, amount]
  # Every approver is warned of these. They stop nothing.
  flags:
    - {when: category == 'meals' and amount > 60, say: Meal above the 60 limit}
  # No larger total is issued, whoever approves.
  never_above: 10000
  # Every level that applies must approve, in this order.
  approvals:
    # Every case needs Workshop Manager to approve. If too few are eligible, it
    # falls to Managing Director.
    - {by: [manager], else: [director]}
    # If the total is above 500 GBP, the case needs Managing Director to
    # approve.
    - {by: [director], above: 500}
  # Whoever has not replied by then is reminded.
  remind_after: 1 workday
  # Then the case is held for the owner. Silence never approves.
  expire_after: 3650 days
  # The title of the finished document.
  produces: Expense claim
  # Who gets the result, once it is approved.
  send_to:
    - finance

# What sets the pod to work.
triggers:
  # Mail to outlook opens a case.
  - {name: receipts, kind: email, system: outlook}
  # A message in slack opens a case.
  - {name: ask, kind: chat, system: slack}
  # Another program opens a case with POST /hooks/api.
  - {name: api, kind: webhook}
  # A web form opens a case.
  - {name: claim, kind: form}
  # A digest of what is waiting goes out on the schedule 0 8 * * 1-5.
  - {name: morning, kind: schedule, cron: "0 8 * * 1-5", does: digest}

# Whatever cannot go on is held for the one who is the owner. A person with no
# reach is written to from the pod's mailbox, if it has one.
people:
  - {id: lead, name: Operations Lead, email: lead@example.test, owner: true, reach: slack}
  - id: manager
    name: Workshop Manager
    email: manager@example.test
    aliases: [workshop@example.test]
    reach: slack
  - {id: director, name: Managing Director, email: director@example.test, reach: outlook}
  - {id: finance, name: Finance Officer, email: finance@example.test, reach: outlook}
  - {id: joiner, name: Site Joiner, email: joiner@example.test, reach: outlook}

# What the client already uses. Only a system that passes the membership bar has
# a seat in the pod.
systems:
  # A tool: it cannot decide, ask questions, negotiate or answer for an outcome.
  - {name: outlook, kind: mailbox, holds: The receipts mailbox}
  # A tool: it cannot decide, ask questions, negotiate or answer for an outcome.
  - {name: slack, kind: slack, holds: Team chat}
  # A tool: it cannot decide, ask questions, negotiate or answer for an outcome.
  - {name: box, kind: none, holds: Scanned paperwork}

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
      You are the reader for Example Joinery, in a team with this job:
      Reimburses staff for company spending. You report what documents say, and
      people decide.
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
      - {to: checker, when: out.complete}
      - {to: question, when: not out.complete, max_rounds: 3}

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

  # No case may stop unnoticed. It watches all the others, so it needs no wire.
  supervisor:
    kind: agent
    job: Tells the owner of every held case
