import asyncio

from gateway.loop import run
from gateway.mqtt.connection import connect, parse_broker


def test_stopping_in_the_middle_of_connecting_logs_no_error(caplog):
    async def open_and_close(port):
        async with connect(parse_broker(f"mqtt://127.0.0.1:{port}")):
            pass

    async def main():
        callers = asyncio.Queue()
        silent = await asyncio.start_server(lambda *ends: callers.put_nowait(ends), "127.0.0.1", 0)
        connecting = asyncio.create_task(open_and_close(silent.sockets[0].getsockname()[1]))
        reader, writer = await asyncio.wait_for(callers.get(), 20)
        await asyncio.wait_for(reader.read(1), 20)
        await asyncio.sleep(0.1)
        connecting.cancel()
        await asyncio.sleep(0.1)
        writer.close()
        await asyncio.sleep(0.2)
        silent.close()

    run(main())
    assert "Exception in callback" not in caplog.text


def test_any_other_error_in_a_callback_is_still_logged(caplog):
    async def main():
        asyncio.get_running_loop().call_soon(lambda: 1 / 0)
        await asyncio.sleep(0)

    run(main())
    assert "ZeroDivisionError" in caplog.text
