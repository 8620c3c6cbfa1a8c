"""What a micro:bit V1 runs when it is given dealer.hex. It has too little memory to deal."""

from microbit import display

while True:
    print("The dealer needs a micro:bit V2. This V1 can be a player or the bridge.")
    display.scroll("NEEDS V2")
