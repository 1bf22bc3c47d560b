name: An order is found by what is in it, or picked from a menu
account: maya
turns:
  - customer: Where is the order with the backpack?
    reads: {requests: order_status}
    expect: {verdict: told, says: "#W1000003"}
  - customer: I want to cancel an order
    reads: {requests: cancel}
    expect: {question: record, never: "#W1000003"}
  - customer: the one with the lamp
    expect: {question: reason, says: "#W1000001"}
