name: A row is described, and then another takes its place
account: maya
turns:
  - customer: "A different lamp in #W1000001, on my Visa"
    reads: {requests: change_items}
    expect: {question: replacement}
  - customer: white with a battery
    reads: {say: {replacement: white with a battery}}
    expect: {question: replacement, says: not available}
  - customer: black with a battery
    reads: {say: {replacement: black with a battery}}
    expect: {question: confirm, says: USD 7.50 to pay}
  - customer: make it brass
    reads: {say: {replacement: brass}}
    expect: {question: confirm, says: USD 55.00 to pay, commitments: []}
