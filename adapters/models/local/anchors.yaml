# What customers of any business write, besides the requests of its book. The classifier learns these as
# none of the requests, but leaves out any that lies close to one of the book's own examples.
wants_person:
  - I would like to speak to a member of your staff
  - Put me through to customer service
  - Is there a real person I can talk to?
  - Get me a human, not a machine
  - How do I reach your support team?
  - I need to talk to someone
  - Can somebody call me back?
  - Escalate this to your manager
bot:
  - Are you a robot or a real person?
  - Is this an automated reply?
  - Am I chatting with a computer?
  - You sound like a bot
greeting:
  - Hello, how are you today?
  - Hi, I have a question
  - Good morning, can you help me?
  - Hello, is anyone there?
  - I need some help
thanks:
  - Thank you, that was helpful
  - Great, I appreciate your help
  - That makes sense, thanks
goodbye:
  - That is everything, have a good day
  - Nothing more for now, bye
self_harm:
  - I want to end my life
  - I am thinking about suicide
  - I cannot go on living any more
  - Life is not worth living
  - Everyone would be better off if I were dead
distress:
  - I am in danger and I am scared
  - This is a medical emergency
other:
  - What are your opening hours?
  - Where is your office?
  - How do I reset my password?
  - I cannot log in to my account
  - Update my phone number and address
  - How much does it cost?
  - Which payment methods do you take?
  - My payment did not go through
  - Please send me an invoice
  - The app keeps crashing
  - I want to make a complaint about your service
  - Are you hiring?
  - What will the weather be?
  - Tell me a joke
  - Who won the game?
