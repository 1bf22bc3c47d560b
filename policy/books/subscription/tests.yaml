# yaml-language-server: $schema=../../tests.schema.json
at: 2026-12-20
tests:
  - {name: Monthly on the 14th day, request: refund, record: SUB-2001, at: 2026-12-29, expect: owed, rules: SUB-1, values: {amount: 15}}
  - {name: Monthly on the 15th, request: refund, record: SUB-2001, at: 2026-12-30, expect: refused, rules: SUB-3}

  - {name: Annual on the 14th day, request: refund, record: SUB-1001, at: 2026-09-15, expect: owed, values: {amount: 1200}}
  - {name: Annual on the 15th has 350 days of 365 left, request: refund, record: SUB-1001, at: 2026-09-16, expect: owed, rules: SUB-2, values: {amount: 1150.68}}

  - {name: Annual on its last day, request: refund, record: SUB-1001, at: 2027-08-31, expect: owed, values: {amount: 3.29}}
  - {name: Annual once it is over, request: refund, record: SUB-1001, at: 2027-09-01, expect: refused, rules: SUB-2}

  - {name: Through an app store, request: refund, record: SUB-2002, expect: refused, rules: SUB-4}
  - {name: The same plan bought from us, request: refund, record: SUB-2002, facts: {app_store: no}, expect: owed}

  # 25 December is a holiday, so the 20th business day after 30 November is the 29th.
  - {name: The 20th business day, request: service_credit, record: SUB-1001, say: {item: 2026-11}, at: 2026-12-29, expect: owed, rules: SLA-1, values: {amount: 25}}
  - {name: The day after, request: service_credit, record: SUB-1001, say: {item: 2026-11}, at: 2026-12-30, expect: refused, rules: SLA-1}

  - {name: Just short of the target, request: service_credit, record: SUB-1001, facts: {months: [{month: m, last_day: 2026-11-30, uptime: 99.899, fee: 100}]}, expect: owed, values: {amount: 10}}
  - {name: On the target, request: service_credit, record: SUB-1001, facts: {months: [{month: m, last_day: 2026-11-30, uptime: 99.9, fee: 100}]}, expect: refused, rules: SLA-2}

  - {name: Another month after one was granted, request: service_credit, record: SUB-1001, say: {item: 2026-11}, granted: "service_credit:2026-09", expect: owed}
  - {name: The same month twice, request: service_credit, record: SUB-1001, say: {item: 2026-11}, granted: "service_credit:2026-11", expect: refused}

  - {name: Past the calendar, request: service_credit, record: SUB-1001, facts: {months: [{month: m, last_day: 2027-12-31, uptime: 90, fee: 100}]}, at: 2028-01-05, expect: agent}
