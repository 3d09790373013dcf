//! Zstandard files, with the dictionary that a `.warc.zst` may open with.

use std::io::{self, BufRead, Read};

use ruzstd::decoding::{BlockDecodingStrategy, Dictionary, FrameDecoder, StreamingDecoder};

use crate::stream::Stream;

const FRAME: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
/// The skippable frame that holds a WARC's dictionary.
const DICTIONARY_FRAME: [u8; 4] = [0x5d, 0x2a, 0x4d, 0x18];
const MAX_DICTIONARY_BYTES: u64 = 16 << 20;

pub(crate) fn is_zstd(head: &[u8]) -> bool {
    head.starts_with(&FRAME) || head.starts_with(&DICTIONARY_FRAME)
}

/// Unpacks one frame after another. An error is given once, and is the end.
pub(crate) struct Decoder {
    stream: Stream,
    frame: FrameDecoder,
    dictionary: Option<u32>,
}

impl Decoder {
    pub fn new(stream: Stream) -> Self {
        Self { stream, frame: FrameDecoder::new(), dictionary: None }
    }

    /// Unpacks some more, and returns whether there was any.
    fn unpack(&mut self) -> io::Result<bool> {
        if !self.frame.is_finished() {
            self.frame
                .decode_blocks(&mut self.stream, BlockDecodingStrategy::UptoBlocks(1))
                .map_err(damaged)?;
            return Ok(true);
        }
        if self
            .frame
            .get_checksum_from_data()
            .is_some_and(|sum| Some(sum) != self.frame.get_calculated_checksum())
        {
            return Err(damaged("its checksum does not match"));
        }
        let mut magic = [0; 4];
        loop {
            if self.stream.fill_buf()?.is_empty() {
                return Ok(false);
            }
            self.stream.read_exact(&mut magic)?;
            if magic[0] & 0xf0 != 0x50 || magic[1..] != DICTIONARY_FRAME[1..] {
                break;
            }
            self.read_skippable(magic == DICTIONARY_FRAME)?;
        }
        self.frame.reset(magic.chain(&mut self.stream)).map_err(damaged)?;
        if let Some(id) = self.dictionary {
            self.frame.force_dict(id).map_err(damaged)?;
        }
        Ok(true)
    }

    fn read_skippable(&mut self, is_dictionary: bool) -> io::Result<()> {
        let mut length = [0; 4];
        self.stream.read_exact(&mut length)?;
        let mut content = self.stream.by_ref().take(u32::from_le_bytes(length).into());
        let mut bytes = Vec::new();
        if is_dictionary {
            content.by_ref().take(MAX_DICTIONARY_BYTES).read_to_end(&mut bytes)?;
        }
        io::copy(&mut content, &mut io::sink())?;
        if bytes.starts_with(&FRAME) {
            let packed = std::mem::take(&mut bytes);
            StreamingDecoder::new(packed.as_slice())
                .map_err(damaged)?
                .take(MAX_DICTIONARY_BYTES)
                .read_to_end(&mut bytes)?;
        }
        if is_dictionary {
            let dictionary = Dictionary::decode_dict(&bytes).map_err(damaged)?;
            self.dictionary = Some(dictionary.id);
            self.frame.add_dict(dictionary).map_err(damaged)?;
        }
        Ok(())
    }
}

impl Read for Decoder {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            match self.unpack() {
                Ok(true) => {}
                Ok(false) => return Ok(0),
                Err(error) => {
                    *self = Self::new(Box::new(io::empty()));
                    return Err(error);
                }
            }
        }
        self.frame.read(out)
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the Zstandard data is damaged or cut short: {cause}"))
}
