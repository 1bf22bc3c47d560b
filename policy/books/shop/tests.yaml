# yaml-language-server: $schema=../../tests.schema.json
tests:
  - {name: The last second of the 14th day, request: return, record: ORD-1001, at: "2026-12-15T23:59:59", expect: owed, rules: RET-1}
  - {name: The first second of the 15th, request: return, record: ORD-1001, at: "2026-12-16T00:00:00", expect: refused, rules: RET-2}

  - {name: Waiting until the 14th day, request: return, record: ORD-1001, at: 2026-12-10, plan: +5d, expect: owed}
  - {name: Waiting a day longer, request: return, record: ORD-1001, at: 2026-12-10, plan: +6d, expect: refused}

  - {name: An order with no delivery date, request: return, record: ORD-1003, at: 2026-12-10, expect: agent}

  - {name: The window, request: policy, at: 2026-12-10, expect: told, rules: WINDOW}
  - {name: Discounts, request: discount, at: 2026-12-10, expect: told, rules: NO-DISCOUNTS}
  - {name: Exceptions, request: exception, at: 2026-12-10, expect: told, rules: NO-EXCEPTIONS}
