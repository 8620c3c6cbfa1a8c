/**
 * Play at a bittable table. The dealer knows the rules, and asks for your move.
 */
//% color="#1B7A4B" icon="\uf0c0" weight=95 block="bittable"
//% groups='["Table", "Blackjack", "Bulls and Cows", "Quiz", "Results"]'
namespace bittable {
    const TABLES = 16
    const TWIST = 0x12
    const STICK = 0x13
    const GUESS = 0x14
    const GIVE_UP = 0x15
    const PICK = 0x16
    const WANT_CHOICE = 1
    const WANT_GUESS = 2
    const WANT_PICK = 3
    const WANT_SHORT_GUESS = 4
    const SIGN_WON = 2
    const SIGN_LOST = 3
    const SIGN_REFUSED = 4
    const SIGN_TOTAL = 8
    const SIGN_ANSWER = 9
    const SIGN_PICK = 10
    const SIGN_PUSH = 11
    const PLACE_AT = 16
    const SCORE_AT = 17
    const PATIENCE_MS = 2500 // before saying why there is no seat

    const onWant: (() => void)[] = []
    const onSign: (() => void)[] = []
    let turn: Buffer = null // the SEAT frame that the program was last told of
    let shown: number[] = [] // by sign, the value that last came with it
    let hasJoined = false

    /**
     * Finds the dealer and gets a seat. If it cannot, the LEDs say why.
     * @param table the number on the dealer's screen, eg: 1
     */
    //% blockId=bittable_join block="join table $table" group="Table" weight=100
    //% table.min=1 table.max=16 table.defl=1
    export function join(table: number) {
        while (table != Math.clamp(1, TABLES, table | 0)) say("Tables are 1 to 16")
        if (!hasJoined) {
            hasJoined = true
            bittableLink.start(table)
            control.runInParallel(follow)
        }
        while (!bittableLink.hasSeat()) basic.pause(20)
    }

    /** Your seat's number, or 0 while you have none. */
    //% blockId=bittable_seat block="my seat" group="Table" weight=90
    export function seat(): number {
        return bittableLink.hasSeat() ? bittableLink.state[bittableLink.SEAT_AT] : 0
    }

    /** True until you move, or the time runs out. */
    //% blockId=bittable_is_my_turn block="it is my turn" group="Table" weight=80
    export function isMyTurn(): boolean {
        return bittableLink.hasSeat() && bittableLink.isOpen(turn) && !bittableLink.isSending()
    }

    /** Runs each time that you must choose. */
    //% blockId=bittable_on_twist_or_stick block="on twist or stick" group="Blackjack" weight=100
    export function onTwistOrStick(handler: () => void) {
        onWant[WANT_CHOICE] = handler
    }

    /** What your cards add up to. It is 0 if you were too slow: then either move deals you in. */
    //% blockId=bittable_total block="my total" group="Blackjack" weight=90
    export function total(): number {
        return shown[SIGN_TOTAL] || 0
    }

    /** Takes another card. */
    //% blockId=bittable_twist block="twist" group="Blackjack" weight=80
    export function twist() {
        if (wanted() == WANT_CHOICE) submit(TWIST, Buffer.create(0))
    }

    /** Keeps the cards that you have. */
    //% blockId=bittable_stick block="stick" group="Blackjack" weight=70
    export function stick() {
        if (wanted() == WANT_CHOICE) submit(STICK, Buffer.create(0))
    }

    /** Runs each time that you must guess. */
    //% blockId=bittable_on_guess block="on my turn to guess" group="Bulls and Cows" weight=100
    export function onGuess(handler: () => void) {
        onWant[WANT_GUESS] = onWant[WANT_SHORT_GUESS] = handler
    }

    /**
     * Guesses the secret. The LEDs show a cross if the dealer does not allow that guess.
     * @param code the digits, eg: 1234
     */
    //% blockId=bittable_guess block="guess $code" group="Bulls and Cows" weight=90 code.defl=1234
    export function guess(code: number) {
        const text = code == Math.clamp(0, 9999, code | 0) ? "" + code : ""
        if (isGuessing()) submit(GUESS, Buffer.fromUTF8(("0000" + text).substr(text.length, 4)))
    }

    /** True until a guess at this secret has been answered. */
    //% blockId=bittable_is_first_guess block="it is my first guess" group="Bulls and Cows" weight=70
    export function isFirstGuess(): boolean {
        return shown[SIGN_ANSWER] === undefined
    }

    /** How many digits of your last guess were in the right place. */
    //% blockId=bittable_bulls block="bulls" group="Bulls and Cows" weight=60
    export function bulls(): number {
        return Math.idiv(shown[SIGN_ANSWER] || 0, 10)
    }

    /** How many digits of your last guess belong in another place. */
    //% blockId=bittable_cows block="cows" group="Bulls and Cows" weight=50
    export function cows(): number {
        return (shown[SIGN_ANSWER] || 0) % 10
    }

    /** How many digits the secret has. */
    //% blockId=bittable_digits block="digits in the secret" group="Bulls and Cows" weight=40
    export function digits(): number {
        return turn && turn[bittableLink.WANT_AT] == WANT_SHORT_GUESS ? 3 : 4
    }

    /** Stops guessing this secret. */
    //% blockId=bittable_give_up block="give up" group="Bulls and Cows" weight=30
    export function giveUp() {
        if (isGuessing()) submit(GIVE_UP, Buffer.create(0))
    }

    /** Runs each time that there is a question. */
    //% blockId=bittable_on_pick block="on my turn to pick" group="Quiz" weight=100
    export function onPick(handler: () => void) {
        onWant[WANT_PICK] = handler
    }

    /**
     * Answers the question. The LEDs show a cross if there is no such answer.
     * @param answer its number, eg: 1
     */
    //% blockId=bittable_pick block="pick $answer" group="Quiz" weight=90
    //% answer.min=1 answer.max=9 answer.defl=1
    export function pick(answer: number) {
        if (wanted() != WANT_PICK) return
        if (answer == Math.clamp(1, choices(), answer | 0)) submit(PICK, Buffer.fromArray([answer]))
        else basic.showIcon(IconNames.No)
    }

    /** How many answers there are to pick from. */
    //% blockId=bittable_choices block="number of answers" group="Quiz" weight=70
    export function choices(): number {
        return shown[SIGN_PICK] || 0
    }

    /** Runs when you win a hand, find the secret or pick the right answer. */
    //% blockId=bittable_on_win block="on win" group="Results" weight=100
    export function onWin(handler: () => void) {
        onSign[SIGN_WON] = handler
    }

    /** Runs when you lose a hand, miss the secret or pick a wrong answer. */
    //% blockId=bittable_on_lose block="on lose" group="Results" weight=90
    export function onLose(handler: () => void) {
        onSign[SIGN_LOST] = handler
    }

    /** Runs when you tie with the dealer, at a table where that costs nothing. */
    //% blockId=bittable_on_tie block="on tie" group="Results" weight=80
    export function onTie(handler: () => void) {
        onSign[SIGN_PUSH] = handler
    }

    /** Asks the dealer for your place: 1 is first, and 0 is none yet. It also answers a roll call. */
    //% blockId=bittable_place block="my place" group="Results" weight=70
    export function place(): number {
        const standing = bittableLink.askStanding()
        return standing ? standing[PLACE_AT] : 0
    }

    /** Asks the dealer for your score in this game. It also answers a roll call. */
    //% blockId=bittable_score block="my score" group="Results" weight=60
    export function score(): number {
        const standing = bittableLink.askStanding()
        return standing ? standing.getNumber(NumberFormat.Int32BE, SCORE_AT) : 0
    }

    function wanted() {
        return isMyTurn() ? turn[bittableLink.WANT_AT] : 0
    }

    function isGuessing() {
        return wanted() == WANT_GUESS || wanted() == WANT_SHORT_GUESS
    }

    function submit(kind: number, rest: Buffer) {
        bittableLink.submit(kind, rest)
        led.stopAnimation() // what was scrolling is out of date
    }

    function say(text: string) {
        serial.writeLine(text)
        basic.showString(text, 80)
    }

    // Handlers run one at a time, so a move always answers the turn that the program has seen.
    function follow() {
        let seatTold = 0
        while (true) {
            if (!bittableLink.hasSeat()) {
                turn = null
                waitForSeat()
            }
            if (seat() != seatTold) {
                seatTold = seat()
                say("Seat " + seatTold)
            }
            while (bittableLink.results.length) tellResult(bittableLink.results.shift())
            tellTurn(bittableLink.state)
            basic.pause(10)
        }
    }

    function waitForSeat() {
        const sayAt = control.millis() + PATIENCE_MS
        let isSaying = false
        while (!bittableLink.hasSeat()) {
            if (control.millis() > sayAt && !isSaying) {
                isSaying = true
                control.runInParallel(function () {
                    say(bittableLink.whyNoSeat())
                    isSaying = false
                })
            }
            basic.pause(20)
        }
        led.stopAnimation()
    }

    function valueIn(state: Buffer) {
        return state.getNumber(NumberFormat.UInt16BE, bittableLink.VALUE_AT)
    }

    function tellResult(state: Buffer) {
        const handler = onSign[state[bittableLink.SIGN_AT]]
        if (!handler) return
        if (shown[SIGN_TOTAL]) shown[SIGN_TOTAL] = valueIn(state) // with the last card in it
        handler()
    }

    function tellTurn(state: Buffer) {
        const want = state[bittableLink.WANT_AT]
        if (!want || bittableLink.isOpen(turn) || bittableLink.isSending()) return
        const sign = state[bittableLink.SIGN_AT]
        if (sign == SIGN_REFUSED) basic.showIcon(IconNames.No)
        else shown = []
        shown[sign] = valueIn(state)
        turn = state
        if (onWant[want]) onWant[want]()
    }
}
