"""The mistakes that are made in a shape or a count. No rule of the working changes."""

from __future__ import annotations

from tracer.tutor.sites import Mistake


def _mistake(name: str, did: str, remedy: str, lesson: str = "convolution") -> Mistake:
    return Mistake(name, did, remedy, lesson, lambda *_: None)


# fmt: off
SIZE_MISTAKES = {mistake.id: mistake for mistake in (
    _mistake("padding_left_out", "left out the padding",
             "It adds to both ends of each side."),
    _mistake("stride_left_out", "moved the window one cell at a time",
             "It moves by the stride, so it has fewer places."),
    _mistake("plus_one_forgotten", "forgot the + 1",
             "You counted the window's moves; its first place counts too."),
    _mistake("channels_not_counted", "did not count the channels",
             "A filter reads every channel, and each filter makes one."),
    _mistake("input_channels_kept", "kept the input's channels",
             "The output has one channel for each filter."),
    _mistake("axes_swapped", "gave the axes the other way round",
             "Rows come first, and then columns.", "handshake"),
    _mistake("biases_not_counted", "did not count the {nudges}",
             "They are learnt too.", "handshake"),
    _mistake("one_bias_for_all", "counted one {nudge} for a whole {room}",
             "Each {clerk} or filter has its own.", "handshake"),
    _mistake("filters_not_counted", "counted only one filter",
             "Each filter has {dials} of its own."),
)}
# fmt: on
