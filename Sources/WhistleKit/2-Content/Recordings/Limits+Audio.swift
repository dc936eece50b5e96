import Glibc

extension Limits {
    package func checkSize(_ bytes: Int, of name: String) throws {
        guard bytes <= maximumBytes else {
            throw refusal(
                .maximumBytes, .limitExceeded, "'\(name)' is larger than the limit of \(ByteCount.text(maximumBytes)).",
                remedy: "Make it smaller with \(command: "whistle convert")")
        }
    }

    func check(_ layout: StreamLayout, secondsSoFar seconds: Double, of name: String) throws {
        guard seconds <= maximumSeconds else {
            throw refusal(
                .maximumSeconds, .tooLong, "'\(name)' is longer than the limit of \(TimeSpan.text(maximumSeconds)).",
                remedy: "Trim it")
        }
        guard layout.channels <= maximumChannels else {
            throw refusal(
                .maximumChannels, .limitExceeded,
                "'\(name)' has \(layout.channels) channels, and the limit is \(maximumChannels).",
                remedy: "Mix it down with \(command: "whistle convert --channels 2")")
        }
        let isTooSlow: Bool = layout.sampleRate < minimumSampleRate
        guard !isTooSlow, layout.sampleRate <= maximumSampleRate else {
            throw refusal(
                isTooSlow ? .minimumSampleRate : .maximumSampleRate,
                .limitExceeded,
                "'\(name)' is sampled at \(layout.sampleRate) Hz, outside \(minimumSampleRate) to \(maximumSampleRate) Hz.",
                remedy: "Resample it with \(command: "whistle convert --rate 44100")")
        }
    }

    func checkWorthKeeping(_ measurement: AudioMeasurement, name: String) throws {
        guard measurement.seconds >= minimumSeconds else {
            throw refusal(
                .minimumSeconds, .tooShort,
                "'\(name)' lasts \(measurement.seconds.text(decimals: 3)) s, and the least is \(TimeSpan.text(minimumSeconds)).",
                remedy: "Record a longer take")
        }
        guard measurement.decibels > Double(silenceDecibels) else {
            throw refusal(
                .silenceDecibels, .silent, "'\(name)' is silent: it never rises above \(silenceDecibels) dB.",
                remedy: "Check that the microphone is on and record it again")
        }
    }
}

extension AudioMeasurement {
    var decibels: Double { 20 * log10(Double(amplitude)) }

    /// What someone would want to know of a recording that is good enough to keep.
    package var warnings: [String] {
        let possible: [(applies: Bool, text: String)] = [
            (isIncomplete, "The file is cut short or damaged: only \(TimeSpan.text(seconds)) of it can be played."),
            (
                hasUnreadableTags,
                "The file's tags are damaged or too large, so they were not read. Its sound is unharmed."
            ),
            (isClipped, "The recording is clipped and may sound distorted. Try further from the microphone."),
            (amplitude == 0, "The recording is silent."),
            (amplitude > 0 && decibels < -40, "The recording is very quiet. Try closer to the microphone."),
            (spoiledSamples > 0, "The file has \(counted(spoiledSamples, "invalid sample")), played as silence."),
        ]
        return possible.filter(\.applies).map(\.text)
    }
}
