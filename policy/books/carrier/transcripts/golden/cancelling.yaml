name: Cancellations
at: 2026-12-02T09:00:00-05:00
turns:
  - customer: Cancel BAS1CX
    reads: {requests: cancel}
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [CAN-2, CAN-4]
      text: |-
        Until December 2, 2026, 9:00 AM EST, you can cancel reservation BAS1CX. After that you cannot.
        Cancellation is free within 24 hours of booking, in business, or when we have cancelled one of your flights. (CAN-2)

        Afterwards you could no longer have a change of cabin or a change of checked bags for reservation BAS1CX. Shall I request a cancellation for reservation BAS1CX?
      owed: cancel
      reading: {requests: cancel}

  - customer: /new
  - after: 1s
    customer: Cancel BAS1CX
    reads: {requests: cancel}
    expect:
      state: idle
      verdict: refused
      rules: [CAN-4, CAN-2]
      text: |-
        As things stand you cannot cancel reservation BAS1CX.
        Without insurance, a reservation outside business cannot be cancelled later than 24 hours after booking, unless we cancel one of its flights. (CAN-4)

        If that looks wrong, shall I pass it to an agent?
      unowed: cancel
      reading: {requests: cancel}

  - customer: /new
  - customer: I am ill. Cancel ECO2PX.
    reads: {requests: cancel, say: {reason: health}}
    expect:
      state: awaiting_confirmation
      verdict: owed_if
      rules: [CAN-3, CAN-2]
      text: |-
        You can cancel reservation ECO2PX, provided that your reason for cancelling is health. Your insurance covers a cancellation for health or the weather. (CAN-3)

        Afterwards you could no longer have a change of cabin, a change of flights, or a change of checked bags for reservation ECO2PX. An agent would first have to confirm what you told me. Shall I request a cancellation for reservation ECO2PX?
      owed: cancel
      reading: {requests: cancel, say: {reason: health}}

  - customer: /new
  - customer: I changed my mind. Cancel ECO2PX.
    reads: {requests: cancel, say: {reason: other}}
    expect:
      state: idle
      verdict: refused
      rules: [CAN-3, CAN-2]
      text: |-
        As things stand you cannot cancel reservation ECO2PX.
        Your insurance covers a cancellation only for health or the weather. (CAN-3)
        I understood that your reason for cancelling is something else.

        If that looks wrong, shall I pass it to an agent?
      unowed: cancel
      reading: {requests: cancel, say: {reason: other}}

  - customer: /new
  - customer: Cancel BIZ9DL
    reads: {requests: cancel}
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [CAN-2]
      owed: cancel
      reading: {requests: cancel}

  - customer: /new
  - customer: Cancel AWAY77
    reads: {requests: cancel}
    expect:
      state: flagged
      verdict: agent
      rules: [CAN-1]
      text: |-
        I cannot tell from the written policy and our records whether you can cancel reservation AWAY77. Once a trip has begun, an agent decides on its cancellation. (CAN-1)

        I have passed this to an agent. Your case number is 1. An agent will write to you as soon as one is free.
      unowed: cancel
      reading: {requests: cancel}
