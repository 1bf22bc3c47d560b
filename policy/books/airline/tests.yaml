# yaml-language-server: $schema=../../tests.schema.json
at: 2026-12-10
tests:
  - {name: Before the flight, request: refund, record: RFD512, expect: owed, rules: REF-1, values: {amount: 412.50}}
  - {name: After the flight, request: refund, record: RFD512, plan: fly, expect: refused, rules: REF-4, owed: []}

  - {name: On board, request: refund, record: RFD512, plan: board, expect: owed, rules: [REF-1, BRD-1]}
  - {name: Off again and left behind, request: refund, record: RFD512, plan: [board, miss], expect: refused, rules: REF-5, owed: travel_credit}

  - {name: A non-refundable fare, request: refund, record: FUT315, expect: refused, rules: REF-2, owed: travel_credit}
  - {name: The same fare cancelled by us, request: refund, record: CXL777, expect: owed, rules: REF-3}

  - {name: A credit before a no-show, request: travel_credit, record: FUT315, expect: owed, values: {amount: 289}}
  - {name: A credit after it, request: travel_credit, record: FUT315, plan: miss, expect: refused, rules: REF-6, owed: []}

  - {name: A credit where money is owed, request: travel_credit, record: RFD512, expect: refused, rules: CRD-1, owed: refund}
  - {name: A credit where it no longer is, request: travel_credit, record: RFD512, plan: miss, expect: owed, rules: REF-5}

  - {name: Bereaved before travel, request: bereavement_fare, record: FUT315, say: {bereavement: yes}, expect: owed_if, rules: BRV-1}
  - {name: Bereaved after travel, request: bereavement_fare, record: FUT315, say: {bereavement: yes}, plan: fly, expect: refused, rules: BRV-2}
  - {name: Not bereaved, request: bereavement_fare, record: FUT315, say: {bereavement: no}, expect: refused, rules: BRV-1}

  - {name: After the bereavement fare, request: refund, record: RFD512, granted: bereavement_fare, expect: owed}
  - {name: After a credit, request: refund, record: RFD512, granted: travel_credit, expect: refused, rules: ONE-1}
