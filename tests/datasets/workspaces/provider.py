"""An OpenID Connect provider on loopback. It checks the client's secret, its address and PKCE."""

import base64
import hashlib
import secrets
import time
from urllib.parse import parse_qsl, urlencode

import jwt
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from tests.evalruns.fakes import FakeServer, status

CLIENT_ID, CLIENT_SECRET = "goldbench", "the-client-secret"
CONSENT = """<!doctype html><title>Provider</title><a href="{}">Allow</a>"""


class Provider(FakeServer):
    """Whoever comes is `claims`. `id_token` overrides what the ID token says."""

    def __init__(self):
        super().__init__(self.answer)
        private = rsa.generate_private_key(65537, 2048)
        self.key = jwt.PyJWK(RSAAlgorithm.to_jwk(private, as_dict=True))
        self.claims, self.id_token, self.codes, self.is_down = {}, {}, {}, False

    def answer(self, call):
        return (
            status(503) if self.is_down else getattr(self, call.path.strip("/."), self.config)(call)
        )

    def config(self, call):
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "userinfo_endpoint": f"{self.url}/userinfo",
            "jwks_uri": f"{self.url}/keys",
        }

    def authorize(self, call):
        code = secrets.token_hex(8)
        self.codes[code] = call.query
        query = urlencode({"code": code, "state": call.query["state"]})
        back = f"{call.query['redirect_uri']}?{query}"
        return web.Response(text=CONSENT.format(back), content_type="text/html")

    def token(self, call):
        form = dict(parse_qsl(call.text))
        asked = self.codes.pop(form["code"], {})
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        given = (form["client_secret"], form["redirect_uri"], proof.decode().rstrip("="))
        if given != (CLIENT_SECRET, asked.get("redirect_uri"), asked.get("code_challenge")):
            return status(400, {"error": "invalid_grant"})
        claims = {"iss": self.url, "aud": CLIENT_ID, "exp": int(time.time()) + 60, **self.claims}
        id_token = jwt.encode(claims | self.id_token, self.key, "RS256", {"kid": "1"})
        return {"access_token": "the-access-token", "token_type": "Bearer", "id_token": id_token}

    def userinfo(self, call):
        assert call.headers["Authorization"] == "Bearer the-access-token"
        return self.claims
