# yaml-language-server: $schema=../../tests.schema.json
at: 2026-12-10
tests:
  - {name: With proof, request: permit, record: APP-1001, say: {proof_of_residence: yes}, expect: owed_if, rules: PRM-1}
  - {name: Without proof, request: permit, record: APP-1001, say: {proof_of_residence: no}, expect: refused, rules: PRM-1}
  - {name: Not asked yet, request: permit, record: APP-1001, expect: ask}

  - {name: Another zone needs no question, request: permit, record: APP-1003, expect: refused, rules: PRM-3}
  - {name: Nor does a second permit, request: permit, record: APP-1002, expect: refused, rules: PRM-4}
  - {name: Nor one just granted, request: permit, record: APP-1001, granted: permit, expect: refused, rules: PRM-4}

  - name: The last second of the old fee
    request: permit
    record: APP-1001
    say: {proof_of_residence: yes}
    at: "2026-12-31T23:59:59"
    expect: owed_if
    values: {fee: 60}
  - name: The first second of the new
    request: permit
    record: APP-1001
    say: {proof_of_residence: yes}
    at: "2027-01-01T00:00:00"
    expect: owed_if
    rules: PRM-2
    values: {fee: 75}

  - {name: The fee told in 2026, request: fee, expect: told, values: {fee: 60}}
  - {name: The fee told in 2027, request: fee, at: 2027-01-01, expect: told, values: {fee: 75}}
