// Finds a dealer, keeps a seat, and sends each move until it has counted.
// docs/protocol.md explains the bytes, under "How to be a player" and "The short form".

namespace bittableLink {
    const MAGIC = 0xB7
    const VERSION = 1
    const TABLE = 0x01
    const SEAT = 0x03
    const STANDING = 0x04
    const JOIN = 0x11
    const ASK_STANDING = 0x17
    const LOCKED = 0x80
    const ADMITTING = 0x01
    const SIGN_FULL = 5
    const KNOWN_WANTS = 0x1F

    const KIND_AT = 2
    const SESSION_AT = 3
    const SERIAL_AT = 8
    const FLAGS_AT = 12
    const TOKEN_AT = 12
    const SEATS_AT = 17
    export const WANT_AT = 16
    export const SEAT_AT = 20
    export const SIGN_AT = 22
    export const VALUE_AT = 23
    const RESULTS_AT = 26
    const DEALER_SIZE = 2
    const SESSION_SIZE = 5
    const PROMPT_SIZE = 5 // with the want and the seat

    const ASK_AFTER_MS = 1800
    const LOST_AFTER_MS = 4500
    const FORGET_AFTER_MS = 12000
    const KEEP_ALIVE_MS = 6000
    const CALL_EVERY_MS = 500
    const STANDING_WAIT_MS = 1500
    const RESEND_MS = 25 // a round trip through a bridge
    const FIRST_WINDOW_MS = 20
    const WIDEST_WINDOW_MS = 96
    const RESULTS_KEPT = 8

    /** The newest SEAT frame for this board. */
    export let state: Buffer = null
    /** The frames that brought results, oldest first, until the program has been told. */
    export const results: Buffer[] = []
    let newest: Buffer = null // the frame whose session and serial we repeat
    let token: Buffer = null
    let move: Buffer = null // its kind, and what follows the prompt
    let standing: Buffer = null
    // The end of a JOIN, by which a dealer that has restarted gives the seat back.
    let lastSeat = 0
    let lastSeats = 0
    let lastResults = 0
    let heardAt = -FORGET_AFTER_MS
    let lockedAt = -LOST_AFTER_MS
    let joinAt = -LOST_AFTER_MS
    let keepAliveAt = 0
    let askingUntil = 0
    let sendAt = 0
    let backOff = 0

    export function start(table: number) {
        radio.setGroup(176 + table)
        radio.setFrequencyBand(5 * table)
        // Any other radio block would take packets from the same queue.
        radio.onDataReceived(function () {
            for (let frame = radio.readRawPacket(); frame; frame = radio.readRawPacket()) {
                if (frame[0] == MAGIC && frame[1] == VERSION) receive(frame, control.millis())
            }
        })
        control.runInParallel(function () {
            while (true) {
                sendWhatIsDue(control.millis())
                basic.pause(4)
            }
        })
    }

    export function hasSeat() {
        return isHeard() && state[SEAT_AT] > 0
    }

    export function whyNoSeat() {
        if (isHeard()) return state[SIGN_AT] == SIGN_FULL ? "Table full" : "Wait"
        return control.millis() < lockedAt + LOST_AFTER_MS ? "Table locked" : "No dealer"
    }

    /** Whether the dealer still asks what it asked in that SEAT frame. */
    export function isOpen(asked: Buffer) {
        return !!asked && agree(asked, state, SESSION_AT, SESSION_SIZE)
            && agree(asked, state, WANT_AT, PROMPT_SIZE)
    }

    export function isSending() {
        return !!move
    }

    /** Answers the open prompt. */
    export function submit(kind: number, rest: Buffer) {
        move = Buffer.fromArray([kind]).concat(rest)
        sendAt = backOff = 0
    }

    /** A STANDING frame, or null if none comes. */
    export function askStanding(): Buffer {
        standing = null
        askingUntil = control.millis() + STANDING_WAIT_MS
        while (hasSeat() && control.millis() < askingUntil) basic.pause(20)
        return standing
    }

    function isHeard() {
        return !!state && control.millis() < heardAt + LOST_AFTER_MS
    }

    function isPlaced() {
        return state[SEAT_AT] > 0 || state[SIGN_AT] == SIGN_FULL
    }

    function agree(one: Buffer, other: Buffer, at: number, size: number) {
        return !!one && !!other && one.slice(at, size).equals(other.slice(at, size))
    }

    function serialOf(frame: Buffer) {
        return frame.getNumber(NumberFormat.UInt32BE, SERIAL_AT)
    }

    function receive(frame: Buffer, now: number) {
        const kind = frame[KIND_AT]
        const isOurs = agree(frame, newest, SESSION_AT, SESSION_SIZE)
        const isNewer = isOurs && serialOf(frame) > serialOf(newest)
        if (kind == (TABLE | LOCKED)) {
            lockedAt = now
        } else if (kind == TABLE && isHeard()) {
            if (isNewer && isPlaced()) lastSeats = frame[SEATS_AT]
        } else if (kind == TABLE) {
            considerJoining(frame, now)
        } else if (isOurs && frame.slice(TOKEN_AT, 4).equals(token)) {
            if (kind == SEAT && isNewer) {
                takeState(frame, now)
            } else if (kind == STANDING && serialOf(frame) >= serialOf(newest)) {
                standing = frame
                askingUntil = 0
            }
        }
    }

    function considerJoining(table: Buffer, now: number) {
        const isFree = (table[FLAGS_AT] & ADMITTING) && now > heardAt + FORGET_AFTER_MS
        if (isFree || agree(table, newest, SESSION_AT, DEALER_SIZE)) {
            // This may be a recording. Only a live dealer can echo a token made just now.
            token = Buffer.create(4)
            token.setNumber(NumberFormat.UInt32BE, 0, randint(1, 0x3FFFFFFF))
            newest = table
            joinAt = sendAt = now + randint(0, WIDEST_WINDOW_MS) // so a class does not ask at once
        }
    }

    function takeState(frame: Buffer, now: number) {
        const before = state
        state = newest = frame
        heardAt = now
        if (isPlaced()) {
            lastSeat = frame[SEAT_AT]
            lastResults = frame[RESULTS_AT]
        }
        joinAt = Math.min(now + ASK_AFTER_MS, Math.max(now, keepAliveAt))
        if (!isOpen(before)) move = null // never carried over to another prompt or boot
        if (bringsResult(frame, before) && results.length < RESULTS_KEPT) results.push(frame)
    }

    // The count goes back to 0 or 1 when scores are cleared or corrected.
    function bringsResult(frame: Buffer, before: Buffer) {
        return agree(frame, before, SESSION_AT, SESSION_SIZE)
            && frame[RESULTS_AT] != before[RESULTS_AT]
            && (frame[RESULTS_AT] > 1 || before[RESULTS_AT] == 0)
    }

    function sendWhatIsDue(now: number) {
        if (now < sendAt) return
        if (move && isHeard()) {
            send(move[0], state.slice(WANT_AT, PROMPT_SIZE).concat(move.slice(1)), now)
        } else if (now >= joinAt && now < joinAt + LOST_AFTER_MS - ASK_AFTER_MS) {
            const ending = Buffer.fromArray([KNOWN_WANTS, lastSeat, lastSeats, lastResults])
            send(JOIN, control.deviceLongSerialNumber().concat(ending), now)
            keepAliveAt = now + KEEP_ALIVE_MS + randint(0, KEEP_ALIVE_MS)
        } else if (!isHeard()) {
            transmit(Buffer.create(0)) // a call, for TABLE frames that are short enough to hear
            sendAt = now + CALL_EVERY_MS + randint(0, WIDEST_WINDOW_MS)
            backOff = 0
        } else if (now < askingUntil) {
            send(ASK_STANDING, state.slice(WANT_AT, PROMPT_SIZE), now)
        } else {
            backOff = 0
        }
    }

    function send(kind: number, body: Buffer, now: number) {
        const stamp = newest.slice(SESSION_AT, TOKEN_AT - SESSION_AT)
        transmit(Buffer.concat([Buffer.fromArray([kind]), stamp, token, body]))
        backOff = Math.clamp(FIRST_WINDOW_MS, WIDEST_WINDOW_MS, Math.idiv(backOff * 6, 5))
        sendAt = now + RESEND_MS + randint(0, backOff)
    }

    function transmit(rest: Buffer) {
        const signal = Buffer.create(4) // which MakeCode expects, and leaves off
        radio.sendRawPacket(Buffer.concat([Buffer.fromArray([MAGIC, VERSION]), rest, signal]))
    }
}
