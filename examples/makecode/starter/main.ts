bittable.onTwistOrStick(function () {
    while (bittable.isMyTurn()) {
        basic.showNumber(bittable.total())
    }
})
input.onButtonPressed(Button.A, function () {
    bittable.twist()
})
input.onButtonPressed(Button.B, function () {
    bittable.stick()
})
bittable.onGuess(function () {
    if (!(bittable.isFirstGuess())) {
        basic.showString("" + bittable.bulls() + "B" + bittable.cows() + "C")
    }
    bittable.guess(bittable.askForGuess())
})
bittable.onPick(function () {
    bittable.pick(bittable.askForAnswer())
})
bittable.onWin(function () {
    basic.showIcon(IconNames.Happy)
})
bittable.onLose(function () {
    basic.showIcon(IconNames.Sad)
})
bittable.onTie(function () {
    basic.showString("=")
})
input.onButtonPressed(Button.AB, function () {
    basic.showNumber(bittable.score())
})
bittable.join(1)
