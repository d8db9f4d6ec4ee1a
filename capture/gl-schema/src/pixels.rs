//! How pixels and vertex components lie in client memory.

use crate::constants::*;

/// The `glPixelStore` state of one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelStore {
    pub alignment: usize,
    pub row_length: usize,
    pub image_height: usize,
    pub skip_pixels: usize,
    pub skip_rows: usize,
    pub skip_images: usize,
    /// Width, height, depth and bytes of a compressed block; zero where the program gave none.
    pub block: [usize; 4],
}

impl Default for PixelStore {
    fn default() -> Self {
        Self {
            alignment: 4,
            row_length: 0,
            image_height: 0,
            skip_pixels: 0,
            skip_rows: 0,
            skip_images: 0,
            block: [0; 4],
        }
    }
}

impl PixelStore {
    /// From the pointer to the last byte that a transfer touches. Only 3D transfers have a `depth`.
    pub fn bytes(&self, pixel_bits: usize, width: usize, height: usize, depth: Option<usize>) -> Option<usize> {
        if width == 0 || height == 0 || depth == Some(0) {
            return Some(0);
        }
        let or_else = |given: usize, otherwise: usize| if given > 0 { given } else { otherwise };
        let row = or_else(self.row_length, width).checked_mul(pixel_bits)?.div_ceil(8);
        let row = row.checked_next_multiple_of(self.alignment.max(1))?;
        let images = depth.map_or(0, |depth| self.skip_images + depth - 1);
        let rows = images.checked_mul(or_else(self.image_height, height))?.checked_add(self.skip_rows + height - 1)?;
        rows.checked_mul(row)?.checked_add((self.skip_pixels + width).checked_mul(pixel_bits)?.div_ceil(8))
    }

    /// The same for a compressed image, where the program has described its blocks.
    pub fn compressed_bytes(&self, width: usize, height: usize, depth: Option<usize>) -> Option<usize> {
        let [block_width, block_height, block_depth, block_bytes] = self.block;
        if block_width == 0 || block_height == 0 || block_bytes == 0 {
            return Some(0);
        }
        let in_blocks = Self {
            alignment: 1,
            row_length: self.row_length.div_ceil(block_width),
            image_height: self.image_height.div_ceil(block_height),
            skip_pixels: self.skip_pixels / block_width,
            skip_rows: self.skip_rows / block_height,
            skip_images: self.skip_images.checked_div(block_depth).unwrap_or(0),
            block: [0; 4],
        };
        let depth = depth.map(|depth| depth.div_ceil(block_depth.max(1)));
        in_blocks.bytes(block_bytes * 8, width.div_ceil(block_width), height.div_ceil(block_height), depth)
    }
}

pub fn format_components(format: u32) -> Option<usize> {
    Some(match format {
        GL_RED | GL_GREEN | GL_BLUE | GL_ALPHA | GL_LUMINANCE | GL_INTENSITY => 1,
        GL_RED_INTEGER | GL_GREEN_INTEGER | GL_BLUE_INTEGER | GL_ALPHA_INTEGER | GL_LUMINANCE_INTEGER_EXT => 1,
        GL_COLOR_INDEX | GL_STENCIL_INDEX | GL_DEPTH_COMPONENT => 1,
        GL_RG | GL_RG_INTEGER | GL_LUMINANCE_ALPHA | GL_LUMINANCE_ALPHA_INTEGER_EXT | GL_DEPTH_STENCIL => 2,
        GL_YCBCR_MESA | GL_DUDV_ATI => 2,
        GL_RGB | GL_BGR | GL_RGB_INTEGER | GL_BGR_INTEGER | GL_SRGB => 3,
        GL_RGBA | GL_BGRA | GL_RGBA_INTEGER | GL_BGRA_INTEGER | GL_ABGR_EXT | GL_SRGB_ALPHA => 4,
        _ => return None,
    })
}

/// The bytes of `components` numbers of this type. A packed type holds them all in one.
pub fn element_bytes(components: usize, data_type: u32) -> Option<usize> {
    Some(match data_type {
        GL_BYTE | GL_UNSIGNED_BYTE => components,
        GL_SHORT | GL_UNSIGNED_SHORT | GL_HALF_FLOAT | GL_HALF_FLOAT_OES | GL_2_BYTES => 2 * components,
        GL_3_BYTES => 3 * components,
        GL_INT | GL_UNSIGNED_INT | GL_FLOAT | GL_FIXED | GL_4_BYTES => 4 * components,
        GL_DOUBLE | GL_INT64_ARB | GL_UNSIGNED_INT64_ARB => 8 * components,
        GL_UNSIGNED_BYTE_3_3_2 | GL_UNSIGNED_BYTE_2_3_3_REV => 1,
        GL_UNSIGNED_SHORT_5_6_5 | GL_UNSIGNED_SHORT_5_6_5_REV | GL_UNSIGNED_SHORT_4_4_4_4 => 2,
        GL_UNSIGNED_SHORT_4_4_4_4_REV | GL_UNSIGNED_SHORT_5_5_5_1 | GL_UNSIGNED_SHORT_1_5_5_5_REV => 2,
        GL_UNSIGNED_SHORT_8_8_MESA | GL_UNSIGNED_SHORT_8_8_REV_MESA => 2,
        GL_UNSIGNED_INT_8_8_8_8 | GL_UNSIGNED_INT_8_8_8_8_REV | GL_UNSIGNED_INT_10_10_10_2 => 4,
        GL_UNSIGNED_INT_2_10_10_10_REV | GL_INT_2_10_10_10_REV | GL_UNSIGNED_INT_24_8 => 4,
        GL_UNSIGNED_INT_10F_11F_11F_REV | GL_UNSIGNED_INT_5_9_9_9_REV => 4,
        GL_FLOAT_32_UNSIGNED_INT_24_8_REV => 8,
        _ => return None,
    })
}

pub fn pixel_bits(format: u32, data_type: u32) -> Option<usize> {
    if data_type == GL_BITMAP { Some(1) } else { Some(8 * element_bytes(format_components(format)?, data_type)?) }
}
