"""The press of models.py behind pymodbus's server, on loopback. It prints its port. An argument names a variant."""
import asyncio
import struct
import sys
import time

from pymodbus.datastore import ModbusSequentialDataBlock, ModbusServerContext, ModbusSlaveContext
from pymodbus.server.async_io import ModbusTcpServer

from press_system import LAMPS, next_state

COILS, DISCRETES, HOLDING, INPUTS = 1, 2, 3, 4
RESET, COUNTER = 10, 10
CODES = {"off": 0, "green": 3, "red": -7}
SLOW_CYCLE = 0.1


class Rig(ModbusSlaveContext):
    def __init__(self, variant):
        super().__init__(zero_mode=True, **{name: ModbusSequentialDataBlock(0, [0] * 20)
                                            for name in ("di", "co", "hr", "ir")})
        self.variant, self.server = variant, None
        self.restart()

    def restart(self):
        self.state, self.age, self.history, self.next_scan = "idle", 0, [], time.monotonic() + SLOW_CYCLE / 2
        self.show("idle")

    def show(self, state):
        super().setValues(DISCRETES, 0, [state == "moving"])
        super().setValues(INPUTS, 0, [CODES[LAMPS[state]] & 0xFFFF])

    def scan(self):
        low, high, switches = super().getValues(HOLDING, 0, 3)
        inputs = {"guard": not super().getValues(COILS, 0)[0], "start": switches >> 3 & 1,
                  "load": struct.unpack(">f", struct.pack(">HH", high, low))[0] * 100}
        following = next_state(self.state, self.age + 1, inputs, self.variant)
        self.state, self.age = following, self.age + 1 if following == self.state else 0
        self.history.append(self.state)
        delay = int(self.variant[len("delay"):]) if self.variant.startswith("delay") else 0
        self.show(self.history[-1 - delay] if len(self.history) > delay else "idle")

    def validate(self, function, address, count=1):
        """Every request comes here first, so a rig that runs by itself catches up with the clock."""
        while self.variant.startswith("delay") and time.monotonic() >= self.next_scan:
            self.next_scan += SLOW_CYCLE
            self.scan()
        if self.state == "braking" and self.variant in ("refuse", "drop") and function == DISCRETES:
            for connection in list(self.server.active_connections.values()) if self.variant == "drop" else []:
                connection.transport.abort()
            return False
        return super().validate(function, address, count)

    def setValues(self, function, address, values):
        super().setValues(function, address, values)
        if (self.decode(function), address) == ("c", RESET):
            self.restart()
        if (self.decode(function), address) == ("c", RESET + 1):
            print("parked", flush=True)
        if (self.decode(function), address) == ("h", COUNTER):
            self.scan()
            if self.variant != "stall" or self.state != "braking":
                super().setValues(INPUTS, COUNTER, values)


async def main(variant="right"):
    rig = Rig(variant)
    rig.server = ModbusTcpServer(ModbusServerContext(rig, single=True), address=("127.0.0.1", 0))
    serving = asyncio.create_task(rig.server.serve_forever())
    await rig.server.serving
    print(rig.server.server.sockets[0].getsockname()[1], flush=True)
    await serving


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
