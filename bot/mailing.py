"""Makes the one-time code that a message asks for, or checks the one that it gives.

Each step is taken whether or not the record exists, so that a reply's timing tells as little as its words.
Nothing is sent from here: a turn may run twice, so its mail goes out only once it has been committed.
"""

from dataclasses import dataclass, field, replace

from bot.conversation import Conversation
from bot.dialogue.events import CodeAccepted, CodeSent
from bot.dialogue.scene import Mailed, Scene
from bot.identity import mailed_code as codes
from bot.identity.proof import MAX_TRIES
from bot.messages import Mail, Message
from bot.ports import Mailer, Memory
from bot.reading.commands import EnterCode, Prove, SendCode
from bot.reading.grounding import Grounded
from bot.reading.message import Heard
from bot.reading.own_records import OwnRecords
from bot.reading.reading import of_kind
from bot.records import key_of
from policy import Book


@dataclass(frozen=True, slots=True)
class Mailing:
    book: Book
    memory: Memory
    mailer: Mailer = field(repr=False)

    async def check(
        self, conversation: Conversation, message: Message, heard: Heard, own: OwnRecords
    ) -> Mailed:
        """A try is counted before it is compared, so that none is free."""
        entered, sent = of_kind(EnterCode, heard.commands), conversation.live_code(message.sent_at)
        if not (entered and sent):
            return Mailed()
        record = (await own.find(conversation, [sent.reference])).get(sent.reference)
        if down := own.down.get(sent.reference):
            return Mailed(down=down)
        tries = await self.memory.count_code("code-tries", sent.reference, message, MAX_TRIES)
        to = codes.Addressed(message.person, sent.reference, codes.address_of(self.book, record))
        if tries <= MAX_TRIES and codes.is_right(self.mailer.key, sent, to, entered[0].digits) and record:
            return Mailed(CodeAccepted(key_of(record), codes.account_of(record)))
        return Mailed(is_past_limit=tries >= MAX_TRIES)

    async def issue(self, scene: Scene, message: Message, grounded: Grounded, own: OwnRecords) -> Scene:
        """The scene, with a new code if the message asks for one."""
        proofs = () if scene.fetched.proved else of_kind(Prove, grounded.commands)
        asked = of_kind(SendCode, [*grounded.commands, *(each for one in proofs for each in one.otherwise)])
        if not (asked and asked[0].reference):
            return scene
        return replace(scene, mailed=await self._new(scene, message, asked[0].reference, own))

    async def _new(self, scene: Scene, message: Message, reference: str, own: OwnRecords) -> Mailed:
        voice, key = scene.voice, self.mailer.key
        record = (await own.find(scene.conversation, [reference])).get(reference)
        if down := own.down.get(reference):
            return Mailed(down=down)
        if await self.memory.count_code("codes", reference, message, codes.MAX_CODES) > codes.MAX_CODES:
            return Mailed(is_past_limit=True)
        address = codes.address_of(self.book, record)
        # This limit is kept silently, since only a record that exists can reach it.
        mailbox, limit = codes.keyed_hash(key, address.lower() or reference), codes.MAX_TO_AN_ADDRESS
        address = address if await self.memory.count_code("mails", mailbox, message, limit) <= limit else ""
        digits, sent = codes.new_code(key, codes.Addressed(message.person, reference, address), scene.now)
        slots = {"record": f"{scene.record_called} {reference}", "minutes": voice.show(codes.MINUTES)}
        mail = Mail(address, voice("code_subject"), voice("code_mail", code=digits, **slots))
        sent = replace(sent, resumes=_was_offered_last(scene.conversation))
        return Mailed(CodeSent(sent), mail if address else None)


def _was_offered_last(conversation: Conversation) -> bool:
    """Whether it was offered with an answer that the account would add to, and no task waits for it."""
    agenda, question = conversation.agenda, conversation.agenda.question
    if question is None or agenda.tasks:
        return False
    if question.kind == "code":
        return bool(conversation.code and conversation.code.resumes)
    return question.offers_a_code
