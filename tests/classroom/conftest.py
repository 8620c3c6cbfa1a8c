from tests.web.conftest import browser as browser
from tests.web.conftest import visit as visit
from tests.web.conftest import watched_context as watched_context
