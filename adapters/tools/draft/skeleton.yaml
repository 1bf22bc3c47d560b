format: 1
name: $name
version: "1"
timezone: UTC                         # dates are whole days here, such as Europe/Paris
currency: $currency

# What a customer asks about, and how its reference looks. Add `proof: last_name` to serve strangers too.
record: {called: order, reference: $reference}

# What your system of record knows.
facts:
$facts

# What only the customer can say.
claims:
  # unused: {type: bool, ask: "Is the item still unused?", says: the item is unused}

# All that can be promised, such as `refund: {says: a refund, pays: amount}`. Replace this one.
acts:
  help: {says: help}

# What customers ask for: an `act`, or statements to `tell`. Replace this one.
requests:
  help: {act: help, examples: [Can you help me with my order?]}

# The sentences that seem to decide something. Give each a condition, and the act that is
# `obliged` or `forbidden`, or that you `refer` to an agent. Then remove TODO.
rules:
  - id: TODO
    refer: help
    text: An agent will look at this.

$rules

# The other sentences. Keep those that the bot may say, and name them in a request's `tell`.
statements:
$statements
