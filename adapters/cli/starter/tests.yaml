# yaml-language-server: $schema=tests.schema.json
# Write tests in pairs: the case that is refused, and the nearest case that is granted.
tests:
  - name: The 30th day
    request: refund
    facts: {price: 49.90, delivered_on: 2026-03-01}
    say: {unused: yes}
    at: 2026-03-31
    expect: owed_if
    values: {amount: 49.90}
  - name: The 31st day
    request: refund
    facts: {price: 49.90, delivered_on: 2026-03-01}
    at: 2026-04-01
    expect: refused
    rules: REF-2
  - name: In time, but used
    request: refund
    facts: {price: 49.90, delivered_on: 2026-03-01}
    say: {unused: no}
    at: 2026-03-31
    expect: refused
    rules: REF-1
