"""The company's fulfilment system, spoken to and heard from as the Standard Webhooks specification has it."""
