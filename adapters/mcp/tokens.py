"""Who the customer is over HTTP: the subject of a JWT that the host signed with `OWED_MCP_SECRET`."""

import jwt
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken

AUDIENCE = "owed"


class Tokens:
    def __init__(self, secret: str) -> None:
        self._secret = secret

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            claims = jwt.decode(
                token, self._secret, ["HS256"], audience=AUDIENCE, options={"require": ["exp", "sub"]}
            )
        except jwt.InvalidTokenError:
            return None
        account = claims["sub"]
        return AccessToken(token=token, client_id=account, subject=account, scopes=[]) if account else None


def signed_in_account() -> str | None:
    token = get_access_token()
    return token.subject if token else None
