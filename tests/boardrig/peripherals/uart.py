"""The nRF51's UART, a byte at a time, joined to the USB serial port."""

from __future__ import annotations

from collections import deque

from ..cpu import Cpu
from ..wiring import Wiring
from .base import Peripheral

_RXDRDY, _TXDRDY = 0x108, 0x11C
_PSEL_TXD, _PSEL_RXD, _RXD, _TXD, _BAUDRATE = 0x50C, 0x514, 0x518, 0x51C, 0x524
_USB_TX, _USB_RX = 24, 25
_FIFO_SIZE = 6


class Uart(Peripheral):
    def __init__(self, cpu: Cpu, wiring: Wiring) -> None:
        super().__init__(cpu, 0x40002000)
        self._wiring = wiring
        self._sending = b""
        self._fifo: deque[int] = deque()
        self._receiving = self._byte_under_way = False
        self.registers[_BAUDRATE] = 0x04000000
        self.tasks = {0x000: self._start_receiving}
        self.readers = {_RXD: self._take}
        self.writers = {_TXD: self._send}

    def feed(self) -> None:
        """Start clocking in whatever the host has queued."""
        if self._wiring.usb_in and self._receiving and not self._byte_under_way:
            self._byte_under_way = True
            self.cpu.after(self._byte_time(), self._receive)

    def _byte_time(self) -> int:
        return 10 * (4 << 32) // self[_BAUDRATE]  # BAUDRATE is a fraction of 16 MHz

    def _send(self, byte: int) -> None:
        self._sending = bytes([byte & 0xFF]) if self[_PSEL_TXD] == _USB_TX else b""
        self.cpu.after(self._byte_time(), self._sent)

    def _sent(self) -> None:
        self._wiring.usb_out += self._sending
        self.signal(_TXDRDY)

    def _start_receiving(self) -> None:
        self._receiving = True
        self.feed()

    def _receive(self) -> None:
        self._byte_under_way = False
        byte = self._wiring.usb_in.pop(0)
        if self[_PSEL_RXD] == _USB_RX and len(self._fifo) < _FIFO_SIZE:
            self._fifo.append(byte)
            self.signal(_RXDRDY)
        self.feed()

    def _take(self) -> int:
        byte = self._fifo.popleft() if self._fifo else 0
        if self._fifo:
            self.signal(_RXDRDY)
        return byte
