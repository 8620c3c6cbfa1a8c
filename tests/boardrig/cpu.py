"""The run loop: virtual time, alarms, sleep, and exception entry and return.

Unicorn takes no exceptions, so entry snapshots the registers and return arrives as a trap. Firmware
that switches tasks inside a handler would not work. CODAL asks the SoftDevice things by SVC, even
with Bluetooth off, so a board starts from address 0 and SVC gets a real stack frame.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any

from bittable.simulator.units import NEVER

from . import nvic
from .engine import (
    CORTEX_M0,
    CORTEX_M4,
    IPSR,
    LR,
    PC,
    PRIMASK,
    R0_R3,
    R0_R12,
    R12,
    SP,
    TRAP_EXCEPTION_RETURN,
    TRAP_SVC,
    XPSR,
    Engine,
)
from .models import V1, Model

RAM_BASE = 0x20000000
_CODE_RAM_BASE = 0x00800000  # the same RAM, seen from an nRF52's instruction bus
_WFE = b"\x20\xbf"
_SVCALL = 11
_MASKED_STEP = 48  # instructions between looks at PRIMASK while an interrupt waits
_MASKED_TOO_LONG = 20_000  # such steps

Action = Callable[[], None]


class Fault(Exception):
    """The emulated board crashed, or did something the rig does not model."""


class Cpu:
    def __init__(self, model: Model, now: int, cycles_per_instruction: int) -> None:
        self.model = model
        self.engine = Engine(CORTEX_M0 if model is V1 else CORTEX_M4)
        self.nvic = nvic.Nvic(self.end_slice)
        self.ram = bytearray(model.ram_size)
        self.engine.map_memory(RAM_BASE, self.ram)
        if model is not V1:
            self.engine.map_memory(_CODE_RAM_BASE, self.ram)
        self.engine.map_registers(nvic.BASE, self.nvic.read, self.nvic.write)
        self.pc = 0
        self.instructions = 0
        self.slept = 0  # time spent waiting for an interrupt
        self._executed, self._limit = self.engine.executed, self.engine.limit
        self.instruction_time = cycles_per_instruction * model.cycle
        self._exception_time = model.exception_cycles * model.cycle
        self._base = now  # the time when the current slice began, plus its stalls
        self._slice_end = now
        self._alarms: dict[Action, int] = {}
        self._next_alarm = NEVER
        self._asleep = False
        self._wake_event = False
        self._masked_steps = 0
        self._priority = nvic.THREAD_PRIORITY
        self._handlers: list[tuple[int, int, int, int]] = []  # number, pc, priority, frame
        self._snapshots: list[Any] = []

    # Time

    @property
    def now(self) -> int:
        """Exact to the instruction, also inside a register access."""
        return self._base + self._executed.value * self.instruction_time

    @property
    def next_activity(self) -> int:
        if self._asleep and not self.nvic.pending & self.nvic.enabled:
            return self._next_alarm
        return self._base

    def at(self, when: int, action: Action) -> None:
        """Call `action` at `when`, instead of any earlier booking of the same action."""
        self._alarms[action] = when
        self._next_alarm = min(self._alarms.values())
        if when < self._slice_end:
            self.end_slice()

    def after(self, cycles: int, action: Action) -> None:
        self.at(self.now + cycles, action)

    def cancel(self, action: Action) -> None:
        if self._alarms.pop(action, None) is not None:
            self._next_alarm = min(self._alarms.values(), default=NEVER)

    def stall(self, cycles: int) -> None:
        self._base += cycles
        self.end_slice()

    def skip_wait(self) -> None:
        """The core spins on something only an alarm can change: jump to the slice's end."""
        self.stall(max(0, self._slice_end - self.now))

    def end_slice(self) -> None:
        self._limit.value = self._executed.value

    # Memory as EasyDMA sees it

    def dma_read(self, address: int, size: int) -> bytes:
        return bytes(self.ram[self._ram_span(address, size)])

    def dma_write(self, address: int, data: bytes) -> None:
        self.ram[self._ram_span(address, len(data))] = data

    def _ram_span(self, address: int, size: int) -> slice:
        start = address - RAM_BASE
        if size and not 0 <= start <= len(self.ram) - size:
            raise Fault(f"EasyDMA reaches RAM only, not {size} bytes at {address:#x}")
        return slice(start, start + size)

    def program_state(self) -> tuple[int, int, list[int]]:
        """The PC, stack pointer and registers of the main program, even while it is interrupted."""
        read = self._snapshots[0].reg_read if self._handlers else self.engine.get
        return read(PC), read(SP), [read(register) for register in R0_R12]

    # Execution

    def boot(self) -> None:
        self.engine.double_tlb()
        stack, self.pc = struct.unpack("<II", self.engine.read(0, 8))
        self.engine.set(SP, stack)

    def run_until(self, end: int) -> None:
        """Run to `end`, or until the firmware asks for a reset."""
        controller = self.nvic
        while not controller.reset_requested:
            while self._next_alarm <= self._base:
                action = min(self._alarms, key=self._alarms.__getitem__)
                self.cancel(action)
                action()
            if self._base >= end:
                return
            stop = min(end, self._next_alarm)
            if controller.pending & controller.enabled and self._interrupt_is_masked():
                stop = min(stop, self._base + _MASKED_STEP * self.instruction_time)
            if self._asleep:
                self.slept += stop - self._base
                self._base = stop
            else:
                self._execute(stop)

    def _interrupt_is_masked(self) -> bool:
        """Take the most urgent interrupt, if any; True when PRIMASK holds it back."""
        urgent = self.nvic.most_urgent(self._priority)
        if urgent is None:
            return False
        self._asleep = False
        if self.engine.get(PRIMASK):
            self._masked_steps += 1
            if self._masked_steps > _MASKED_TOO_LONG:
                raise Fault(f"interrupts stay off at pc={self.pc:#x}: probably {self._panic()}")
            return True
        self._masked_steps = 0
        self.nvic.activate(urgent[0])
        self._enter(16 + urgent[0], urgent[1])
        return False

    def _panic(self) -> str:
        if self.model is V1:
            return "a panic"
        code = self.dma_read(self.engine.get(SP), 4)  # where MicroPython 2.1.2's loop keeps it
        return f"panic {int.from_bytes(code, 'little'):03}"

    def _execute(self, stop: int) -> None:
        engine = self.engine
        self._slice_end = stop
        status = engine.run(self.pc, max(1, -((self._base - stop) // self.instruction_time)))
        count = self._executed.value
        ran_out = count > self._limit.value
        count -= ran_out  # the instruction that crossed the limit was counted but not run
        self._executed.value = 0
        self._base += count * self.instruction_time
        self.instructions += count
        if engine.trap == TRAP_EXCEPTION_RETURN:
            self._leave()
            return
        self.pc = engine.get(PC)
        if engine.trap == TRAP_SVC:
            self._call_supervisor()
        elif engine.trap is not None:
            raise Fault(f"CPU exception {engine.trap} at pc={self.pc:#x}")
        elif status:
            if self.pc < 2 or not self._follows_wfe():
                raise Fault(f"{engine.explain(status)} at pc={self.pc:#x}")
            self._asleep, self._wake_event = not self._wake_event, False
        elif not ran_out:  # WFI
            self._asleep = True

    def _follows_wfe(self) -> bool:
        """Unicorn reports WFE as an invalid instruction, after stepping over it."""
        try:
            return self.engine.read(self.pc - 2, 2) == _WFE
        except Exception:
            return False

    def _enter(self, number: int, priority: int) -> int:
        """Start a handler. Registers go to a snapshot; the stack only makes room for them."""
        engine, depth = self.engine, len(self._handlers)
        if depth == len(self._snapshots):
            self._snapshots.append(engine.save())
        else:
            engine.save(self._snapshots[depth])
        frame = engine.get(SP) - self.model.exception_frame & ~7
        self._handlers.append((number, self.pc, self._priority, frame))
        engine.set(SP, frame)
        engine.set(LR, 0xFFFFFFF1 if depth else 0xFFFFFFF9)
        engine.set(IPSR, number)
        self.pc = int.from_bytes(engine.read(self.nvic.vector_table + 4 * number, 4), "little")
        self._priority = priority
        self._base += self._exception_time
        return frame

    def _call_supervisor(self) -> None:
        """SVC handlers find their arguments in the frame, so this one is really written."""
        words = [self.engine.get(register) for register in (*R0_R3, R12, LR, PC, XPSR)]
        self.dma_write(self._enter(_SVCALL, 0), struct.pack("<8I", *words))

    def _leave(self) -> None:
        number, self.pc, self._priority, frame = self._handlers.pop()
        self.engine.restore(self._snapshots[len(self._handlers)])
        if number == _SVCALL:
            results = struct.unpack("<4I", self.dma_read(frame, 16))
            for register, value in zip(R0_R3, results, strict=True):
                self.engine.set(register, value)
        else:
            self.nvic.complete(number - 16)
        self._wake_event = True
        self._base += self._exception_time
