from tests.table.conftest import stack as stack
