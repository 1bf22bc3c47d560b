"""The default openai client, sending each message alone: no prompt, history, schema or guard."""

from functools import partial

from openai import AsyncOpenAI

from benchmarks.race.runner import Conversation, drive, obey, run, timed


async def main() -> None:
    async with AsyncOpenAI() as client:

        async def ask(text: str) -> None:
            answer = await client.chat.completions.create(
                model="m", messages=[{"role": "user", "content": text}]
            )
            assert answer.choices[0].message.content

        async def converse(conversation: Conversation) -> list[float]:
            return [await timed(ask(each["text"])) for each in conversation["questions"]]

        await obey(talk=partial(drive, converse))


if __name__ == "__main__":
    run(main())
