import CSodium

/// libsodium's secretstream, in chunks that are all full but the last.
extension SealKey {
    /// Up to `count` bytes from an offset; fewer only at the end.
    private typealias Source = (_ offset: Int, _ count: Int) throws -> [UInt8]
    private typealias State = crypto_secretstream_xchacha20poly1305_state

    private static let chunkLength: Int = 65536
    private static let nonceLength: Int = 24
    private static let overhead: Int = 17

    package func seal(details: [UInt8]) throws -> [UInt8] {
        var sealed: [UInt8] = []
        try seal(.details, from: { Array(details.dropFirst($0).prefix($1)) }) { sealed += $0 }
        return sealed
    }

    package func open(details: [UInt8], name: String) throws -> [UInt8] {
        var plain: [UInt8] = []
        try open(.details, name: name, from: { Array(details.dropFirst($0).prefix($1)) }) { plain += $0 }
        return plain
    }

    /// Returns the SHA-256 of what was sealed.
    package func seal(audio: File, into target: File, _ cancellation: Cancellation) throws -> String {
        let digest = try Digest()
        let source: Source = { offset, count in
            try cancellation.check()
            let chunk: [UInt8] = try audio.bytes(at: offset, count: count)
            try chunk.withUnsafeBytes(digest.add)
            return chunk
        }
        try seal(.audio, from: source, to: target.write)
        return try digest.finish()
    }

    /// Returns the SHA-256 of what came out. After a failure, what is in `target` must not be used.
    package func open(audio: File, into target: File, name: String, _ cancellation: Cancellation) throws -> String {
        let digest = try Digest()
        try open(.audio, name: name, from: audio.bytes) { chunk in
            try cancellation.check()
            try chunk.withUnsafeBytes(digest.add)
            try target.write(chunk)
        }
        return try digest.finish()
    }

    private func seal(_ content: SealHeader.Content, from read: Source, to write: ([UInt8]) throws -> Void) throws {
        let header: [UInt8] = SealHeader(content, key: self).bytes
        var state = State()
        var nonce: [UInt8] = Array(repeating: 0, count: SealKey.nonceLength)
        crypto_secretstream_xchacha20poly1305_init_push(&state, &nonce, secret)
        try write(header + nonce)
        for offset in stride(from: 0, to: Int.max, by: SealKey.chunkLength) {
            let plain: [UInt8] = try read(offset, SealKey.chunkLength)
            let isLast: Bool = plain.count < SealKey.chunkLength
            var sealed: [UInt8] = Array(repeating: 0, count: plain.count + SealKey.overhead)
            crypto_secretstream_xchacha20poly1305_push(
                &state, &sealed, nil, plain, UInt64(plain.count), header, UInt64(header.count), SealKey.tag(isLast))
            try write(sealed)
            if isLast { return }
        }
    }

    private func open(
        _ content: SealHeader.Content, name: String, from read: Source, to write: ([UInt8]) throws -> Void
    ) throws {
        let start: [UInt8] = try read(0, SealHeader.length + SealKey.nonceLength)
        let header: [UInt8] = try SealHeader(reading: start, as: content, name: name).bytes
        var state = State()
        guard start.count == header.count + SealKey.nonceLength,
            crypto_secretstream_xchacha20poly1305_init_pull(&state, Array(start[header.count...]), secret) == 0
        else { throw Problem.altered(name) }
        let step: Int = SealKey.chunkLength + SealKey.overhead
        for offset in stride(from: start.count, to: Int.max, by: step) {
            let sealed: [UInt8] = try read(offset, step)
            let isLast: Bool = sealed.count < step
            var plain: [UInt8] = Array(repeating: 0, count: max(0, sealed.count - SealKey.overhead))
            var tag: UInt8 = 0
            guard
                crypto_secretstream_xchacha20poly1305_pull(
                    &state, &plain, nil, &tag, sealed, UInt64(sealed.count), header, UInt64(header.count)) == 0,
                tag == SealKey.tag(isLast)
            else { throw Problem.altered(name) }
            try write(plain)
            if isLast { return }
        }
    }

    private static func tag(_ isLast: Bool) -> UInt8 {
        isLast ? crypto_secretstream_xchacha20poly1305_tag_final() : crypto_secretstream_xchacha20poly1305_tag_message()
    }
}
