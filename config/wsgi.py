"""The application, ready to serve. Installed, it is `goldbench.config.wsgi`."""

import os
import sys
from pathlib import Path

from django.core.wsgi import get_wsgi_application

# Our `datasets` must come before Hugging Face's.
sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
application = get_wsgi_application()

from common.garbage import settle  # noqa: E402
from config.startup import prepare  # noqa: E402 (it needs the apps loaded)

prepare()
settle()
