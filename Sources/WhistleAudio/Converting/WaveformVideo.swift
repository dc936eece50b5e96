import WhistleSystem

/// A recording as a picture of its waveform that a line moves across, for the places that take video and not audio.
enum WaveformVideo {
    static let mostSeconds: Double = 600

    /// `sound` is a WAV file that Whistle wrote.
    static func write(of sound: File, seconds: Double, into target: File) throws {
        guard let program: LocalPath = ChildProcess.find("ffmpeg") else {
            throw Problem(
                .missingProgram, "Making a video needs ffmpeg, which is not installed.",
                hint: "Install the ffmpeg package (sudo apt install ffmpeg), or choose MP3.")
        }
        // An MP4's index is written last and then moved to its start, which needs a file that can be opened again.
        let video = try File.inMemory(name: "the video")
        let log = try File.inMemory(name: "ffmpeg's messages")
        let process = try ChildProcess(
            program, arguments(seconds: seconds), files: [2: log, 3: sound, 4: video],
            environment: FFmpegCommand.environment)
        guard process.wait() else {
            let said = String(decoding: try log.bytes(at: 0, count: 300), as: UTF8.self)
            throw Problem(
                .missingProgram, "ffmpeg could not make the video: \(said.lines.first ?? "it was stopped").",
                hint: "It needs an ffmpeg with libx264, such as Debian's. Otherwise, choose MP3.")
        }
        try video.copy(to: target)
    }

    /// H.264 in 4:2:0 at 24 frames a second, with AAC, is what every site and phone takes.
    private static func arguments(seconds: Double) -> [String] {
        let length: String = seconds.text(decimals: 3)
        let drawing: [String] = [
            "[0:a]aformat=channel_layouts=mono,aresample=8000[mono]",
            "[mono]showwavespic=s=560x280:colors=0x4f9c94:filter=peak:draw=full[wave]",
            "color=0xfaf6ee:s=640x360:r=24[paper]",
            "color=0xc53f1b:s=4x280:r=24[line]",
            "[paper][wave]overlay=40:40[picture]",
            "[picture][line]overlay=x=38+560*t/\(length):y=40,format=yuv420p[video]",
        ]
        return [
            ["-nostdin", "-v", "error", "-y", "-filter_complex_threads", "1"],
            ["-f", "wav", "-i", "file:/proc/self/fd/3"],
            ["-filter_complex", drawing.joined(separator: ";"), "-map", "[video]", "-map", "0:a", "-t", length],
            ["-threads", "1", "-c:v", "libx264", "-preset", "veryfast", "-c:a", "aac", "-b:a", "96k"],
            ["-movflags", "+faststart", "-f", "mp4", "file:/proc/self/fd/4"],
        ].flatMap { $0 }
    }
}

extension AudioDecoder {
    /// Its loudness is always levelled, since it will be played among other people's videos.
    func makeVideo(sampleRate: Int?, channels: Int?, into target: File) throws -> AudioMeasurement {
        let seconds: Double = try measure().seconds
        try checkPart(isWithin: seconds)
        guard seconds <= WaveformVideo.mostSeconds else {
            throw Problem(
                .tooLong, "A video can last \(TimeSpan.text(WaveformVideo.mostSeconds)), and this recording is longer.",
                hint: "Save a part of it first, or choose MP3.")
        }
        let sound = try File.inMemory(name: "the video's sound")
        let source: AudioMeasurement = try convert(
            to: .wav, sampleRate: sampleRate ?? 48000, channels: channels ?? 1, levelled: true, into: sound)
        try WaveformVideo.write(of: sound, seconds: seconds, into: target)
        return source
    }
}
