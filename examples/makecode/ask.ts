// Numbers from two buttons, as on bittable's own player: A steps, and B accepts.

namespace bittable {
    const A = 1
    const B = 2
    const GIVE_UP_MS = 1000

    /** Asks for each digit: A steps it, and B accepts it. Hold A and B together to give up. */
    //% blockId=bittable_ask_for_guess block="ask me for a guess" group="Bulls and Cows" weight=80
    export function askForGuess(): number {
        let code = 0
        for (let place = 0; place < digits(); place++) code = 10 * code + askForNumber(9)
        return code
    }

    /** Asks for an answer's number: A steps it, and B accepts it. */
    //% blockId=bittable_ask_for_answer block="ask me for an answer" group="Quiz" weight=80
    export function askForAnswer(): number {
        return askForNumber(choices())
    }

    // It gives 0 once the turn is over, and then no move is sent.
    function askForNumber(most: number): number {
        let number = 0
        while (isMyTurn()) {
            basic.showString(number ? "" + number : "?", 0)
            const pressed = nextPress()
            if (pressed == A) number = number % most + 1
            if (pressed == B && number) return number
        }
        return 0
    }

    // The buttons are polled, because a handler here would replace the program's own.
    function nextPress(): number {
        let pressed = 0
        let bothAt = 0
        while (isMyTurn()) {
            const down = (input.buttonIsPressed(Button.A) ? A : 0)
                | (input.buttonIsPressed(Button.B) ? B : 0)
            if (pressed && !down) return pressed
            pressed |= down
            bothAt = down == (A | B) ? bothAt || control.millis() : 0
            if (bothAt && control.millis() > bothAt + GIVE_UP_MS) giveUp()
            basic.pause(10)
        }
        return 0
    }
}
