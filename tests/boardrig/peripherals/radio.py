"""The RADIO in Nordic's 1 and 2 Mbit modes, with the packet layout that `radio` sets up."""

from __future__ import annotations

from enum import IntEnum

from bittable.simulator.ether import Ether, Packet, Tuning
from bittable.simulator.units import US

from ..cpu import Cpu, Fault
from .base import Peripheral

_READY, _ADDRESS, _PAYLOAD, _END, _DISABLED = 0x100, 0x104, 0x108, 0x10C, 0x110
_CRCSTATUS, _PACKETPTR, _FREQUENCY, _MODE, _PCNF1 = 0x400, 0x504, 0x508, 0x510, 0x518
_BASE0, _PREFIX0, _RSSISAMPLE, _STATE = 0x51C, 0x524, 0x548, 0x550
_RAMP_UP = 140 * US
_MODES = {0: (8 * US, 1), 1: (4 * US, 2), 2: (32 * US, 1)}  # time per byte, preamble bytes
_FRAMING = 5 + 1 + 2  # address, length and CRC bytes


class State(IntEnum):
    DISABLED = 0
    RX_RAMP_UP = 1
    RX_IDLE = 2
    RX = 3
    TX_RAMP_UP = 9
    TX_IDLE = 10
    TX = 11


class Radio(Peripheral):
    def __init__(self, cpu: Cpu, ether: Ether, name: str) -> None:
        super().__init__(cpu, 0x40001000)
        self.name = name
        self._ether = ether
        self._state = State.DISABLED
        self._listening_since = 0
        self.readers = {_STATE: lambda: self._state.value}
        self.tasks = {
            0x000: lambda: self._ramp_up(State.TX_RAMP_UP),
            0x004: lambda: self._ramp_up(State.RX_RAMP_UP),
            0x008: self._start,
            0x010: self._disable,
        }
        ether.join(self)

    def hears(self, packet: Packet) -> bool:
        """True if the receiver was on, and tuned to the packet, from its first bit."""
        in_time = self._state is State.RX and self._listening_since <= packet.start
        return in_time and self._tuning() == packet.tuning

    def receive(self, packet: Packet, rssi: int) -> None:
        limit = self[_PCNF1] & 0xFF
        self.cpu.dma_write(self[_PACKETPTR], bytes([len(packet.data)]) + packet.data[:limit])
        self.registers[_CRCSTATUS] = int(len(packet.data) <= limit)
        self.registers[_RSSISAMPLE] = -rssi
        self._state = State.RX_IDLE
        self.signal(_ADDRESS, _PAYLOAD, _END)

    def _tuning(self) -> Tuning:
        return Tuning(self[_FREQUENCY], self[_MODE], self[_BASE0], self[_PREFIX0] & 0xFF)

    def _ramp_up(self, state: State) -> None:
        self._state = state
        self.cpu.after(_RAMP_UP, self._ready)
        if state is State.TX_RAMP_UP:
            self._ether.keyed.add(self.name)

    def _ready(self) -> None:
        self._state = State.TX_IDLE if self._state is State.TX_RAMP_UP else State.RX_IDLE
        self.signal(_READY)

    def _start(self) -> None:
        if self._state is State.RX_IDLE:
            self._state, self._listening_since = State.RX, self.cpu.now
        elif self._state is State.TX_IDLE:
            self._transmit()

    def _transmit(self) -> None:
        if self[_MODE] not in _MODES:
            raise Fault(f"radio mode {self[_MODE]} is not modelled")
        byte_time, preamble = _MODES[self[_MODE]]
        length = min(self.cpu.dma_read(self[_PACKETPTR], 1)[0], self[_PCNF1] & 0xFF)
        data = self.cpu.dma_read(self[_PACKETPTR] + 1, length)
        start = self.cpu.now
        end = start + (preamble + _FRAMING + length) * byte_time
        self._state = State.TX
        self._ether.transmit(Packet(self.name, self._tuning(), data, start, end))
        self.cpu.at(end, self._sent)

    def _sent(self) -> None:
        self._state = State.TX_IDLE
        self.signal(_ADDRESS, _PAYLOAD, _END)

    def _disable(self) -> None:
        self.cpu.cancel(self._ready)
        self.cpu.cancel(self._sent)
        self._ether.keyed.discard(self.name)
        self._state = State.DISABLED
        self.signal(_DISABLED)
