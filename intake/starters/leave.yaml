# Staff ask for days off, and their own manager decides.
version: 1
client: Example Clinic
locale: en-AU
timezone: Australia/Sydney
backend: none

job:
  name: leave
  does: Grants leave requests
  requesters: [people]
  several: apart
  fields:
    - {name: first_day, type: date, labels: [from, first day]}
    - {name: last_day, type: date, labels: [until, last day]}
    - {name: days, type: number, compute: "workdays(first_day, last_day)"}
  total: days # so "above: 10" below means ten days
  same_when: [requester, first_day]
  never:
    - {when: last_day < first_day, say: The leave ends before it starts}
  approvals:
    - {by: [requester.manager], else: [practice]}
    - {by: [practice], above: 10}
  produces: Leave confirmation
  send_to: [requester]

triggers:
  - {name: ask, kind: chat, system: slack}

people: leave-people.csv # kept beside this file; it names each person's manager

systems:
  - {name: slack, kind: slack, holds: Team chat}
