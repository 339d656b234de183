"""The press of models.py as a system under test. An argument names a defect that shows once it brakes."""
import json
import os
import signal
import subprocess
import sys
import time

LAMPS = {"idle": "off", "moving": "green", "braking": "red"}


def next_state(state, age, inputs, defect):
    if state == "idle" and inputs["guard"] and inputs["start"] and inputs["load"] <= 80:
        return "moving"
    if state == "moving" and not inputs["guard"]:
        return "braking"
    if state == "braking" and age >= (4 if defect == "late" else 3):
        return "idle"
    return state


def reply_while_braking(outputs, defect):
    if defect == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if defect == "quit":
        sys.exit(0)
    if defect == "hang":
        subprocess.Popen(["sleep", "1000"])
    if defect in ("hang", "stall"):
        time.sleep(1000)
    if defect == "chatter":
        print("braking now", file=sys.stderr)
    if defect == "coast":
        outputs["motor"] = True
    if defect == "forget":
        del outputs["motor"]
    if defect == "text":
        outputs["motor"] = "false"
    return "motor=off" if defect == "garble" else json.dumps({"out": outputs})


def main(defect=None):
    state, age = "idle", 0
    for line in sys.stdin:
        request = json.loads(line)
        if request.get("reset"):
            state, age = "idle", 0
            print("{}", flush=True)
            continue
        following = next_state(state, age + 1, request["in"], defect)
        state, age = following, age + 1 if following == state else 0
        outputs = {"motor": state == "moving", "lamp": LAMPS[state]}
        print(reply_while_braking(outputs, defect) if state == "braking" else json.dumps({"out": outputs}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
