"""What is said of a camera, a lens or a voice."""

from display.audio.speech import VoiceError, VoiceFault
from games.engine.words import Text, phrase
from hardware.source import CameraError, CameraFault, Focus
from vision.rig import LEAST_DIE, Light

TEST_LINE = phrase("Good evening. This is Potboy, and I keep the game.")
HUNG = phrase("The camera has stopped answering.")
_CAMERA = {
    CameraFault.MISSING: phrase("No camera was found: switch off and check its cable."),
    CameraFault.BUSY: phrase("The camera is busy: another program has it."),
    CameraFault.NO_LIBRARY: phrase("picamera2 is not installed: run Potboy's installer again."),
    CameraFault.CLASH: phrase("picamera2 clashes with this numpy: run Potboy's installer again."),
    CameraFault.STALLED: phrase("The camera has stopped sending pictures: check its cable."),
}
FOCUS = {
    Focus.BY_HAND: phrase("Lay a card there. If the lens turns, turn it for the highest number."),
    Focus.FOLLOWING: phrase("Lay a card there, and press Focus."),
    Focus.SEARCHING: phrase("Focusing. Keep hands away."),
    Focus.LOCKED: phrase("The focus is set."),
    Focus.FAILED: phrase("It could not focus. Lay a card in the middle, add light, and press Focus."),
}
LIGHT = {
    Light.GOOD: phrase("The light is good."),
    Light.DARK: phrase("Too dark: bring a lamp nearer."),
    Light.GLARING: phrase("Too much glare: move the lamp aside."),
}


def die_size(span: int | None) -> Text:
    if span is None:
        return phrase("No die is in view.")
    if span >= LEAST_DIE:
        return phrase("A die is {span} pixels across, which is enough.", span=span)
    return phrase("A die is {span} pixels across, and needs {least}: lower the camera.", span=span, least=LEAST_DIE)


def camera_fault(error: Exception) -> Text:
    if isinstance(error, CameraError) and error.fault in _CAMERA:
        return _CAMERA[error.fault]
    return phrase("The camera failed: {why}.", why=str(error))


def voice_fault(error: VoiceError) -> Text:
    match error.fault:
        case VoiceFault.NO_MODEL:
            return phrase('The Piper voice "{file}" cannot be read, so espeak-ng stands in.', file=error.detail)
        case VoiceFault.NO_PIPER:
            return phrase("Piper is not installed, so espeak-ng stands in.")
        case VoiceFault.PIPER_FAILED:
            return phrase("Piper failed, so espeak-ng stands in: {why}", why=error.detail)
        case VoiceFault.NO_ENGINE:
            return phrase("There is no voice: `sudo apt install espeak-ng`. Play does not need one.")
        case VoiceFault.NOT_PLAYED:
            return phrase(
                "No sound came out. Plug in a USB speaker, or choose one in Settings. ({why})", why=error.detail
            )
