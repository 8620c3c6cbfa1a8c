"""A short quiz to try, which is also a pattern for a teacher's own file."""

SAMPLE_NAME = "radio-and-chance.csv"
SAMPLE = b"""\
Question,Answer 1,Answer 2,Answer 3,Answer 4,Right
What carries a message from your micro:bit to the dealer?,Sound,Radio waves,Infrared light,The internet,B
Who can pick up a radio message that your micro:bit sends?,Only the dealer,Only your teacher,Any radio in range that is tuned to it,,C
Two micro:bits send on one channel at the same moment. What is likely?,The messages get garbled,They join into one longer message,They arrive twice as fast,,A
Your micro:bit hears no reply to its message. What should it do?,Give up for good,Send again at once and never stop,Wait a random moment and send again,,C
A fair coin has landed heads five times running. What is more likely next?,Heads,Tails,They are equally likely,,C
You roll a fair six-sided die. What is the chance of an even number?,1 in 6,1 in 3,1 in 2,2 in 3,C
Each message has a 1 in 2 chance of being lost. You send two. What is the chance that both are lost?,1 in 2,1 in 4,1 in 8,No chance,B
You roll two fair dice and add them. Which total comes up most often?,Two,Seven,Ten,Twelve,B
Thirty children guess blindly between three answers. About how many will be right?,Three,Ten,Fifteen,Twenty,B
What would you most like to build with radio?,A doorbell,A remote control,A weather station,A game,vote
"""  # noqa: E501
