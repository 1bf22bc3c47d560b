"""The company's fulfilment system and helpdesk, spoken to as the Standard Webhooks specification has it."""
