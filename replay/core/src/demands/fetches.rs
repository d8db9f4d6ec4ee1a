//! A shader's fetches, texture by texture, each with the footprints that the probe is to repeat.

use super::{Fetches, Sampled, SurveyedStage, Tally, Task, Texture};
use crate::listing::trace::Footprint;
use crate::listing::{Access, Site};
use crate::probes::{MAX_TAPS, Probe, Sampling, TABLE_ROWS};
use std::collections::BTreeMap;

/// A texture with less of the shader's fetches gets no probe of its own, and has the peak of Retake's texture.
const LEAST_SHARE: f64 = 0.03;

/// Fetches that one probe stands for: of one of the textures, if it is known, in one way.
type Group = (Option<(usize, bool)>, Access, bool);

pub fn count(shader: &SurveyedStage, runs: &[f64], invocations: f64, textures: &[Sampled], tally: &mut Tally) {
    let overlaps = tally.demands.overlaps;
    let mut groups: BTreeMap<Group, (f64, Vec<Footprint>)> = BTreeMap::new();
    for site in shader.listing.sites.iter().filter(|site| runs[site.block] > 0.0) {
        let traced = shader.trace.as_ref().zip(site.word).into_iter().flat_map(|(trace, word)| trace.footprints(word));
        let footprints: Vec<Footprint> = traced.collect();
        let texture = sampled_at(site, &footprints, textures);
        let group = groups.entry((texture, site.access, site.is_scalar)).or_default();
        group.0 += runs[site.block] * invocations;
        group.1.extend(footprints);
    }
    let (all, mut touched) = (groups.values().map(|(amount, _)| amount).sum::<f64>(), BTreeMap::new());
    let has_unknown = groups.keys().any(|(found, ..)| found.is_none());
    for ((found, access, is_scalar), (amount, mut footprints)) in groups {
        footprints.sort_by(|a, b| spanned(a).total_cmp(&spanned(b)));
        let (position, is_sure) = found.unzip();
        let sampled = position.map(|position| &textures[position]);
        // The trace does not tell the level, and shaders mostly name the one that suits their footprint.
        let has_mipmaps = sampled.is_some_and(|sampled| sampled.texture.has_mipmaps);
        let access = if access == Access::Level && has_mipmaps { Access::Sample } else { access };
        let named = |sampled: &Sampled| match is_sure {
            Some(true) => sampled.texture.clone(),
            _ => Texture { name: format!("one of several like {}", sampled.texture.name), ..sampled.texture.clone() },
        };
        let own = sampled.filter(|sampled| sampled.source.is_some() && amount >= LEAST_SHARE * all);
        let taps = if overlaps { MAX_TAPS } else { ((amount / invocations).round() as u32).clamp(1, MAX_TAPS) };
        let sampling = own.map_or_else(
            || Sampling::plain(if sampled.is_some_and(|it| it.source.is_none()) { Access::Texel } else { access }),
            |sampled| Sampling {
                source: sampled.source,
                access,
                is_scalar,
                taps,
                slopes: slopes(&footprints, sampled),
            },
        );
        touched.extend(position.map(|position| (position, bytes(&textures[position], invocations, &footprints))));
        let fetches = Fetches {
            texture: sampled.map(named),
            footprint: footprints.get(footprints.len() / 2).map(|median| median.sides()),
        };
        tally.add(Some(shader.stage), Task::Fetches(fetches), amount, Probe::Fetches(sampling));
    }
    if has_unknown {
        tally.demands.gaps.push("a texture cannot be told, so its fetches are set against those of a small one".into());
    }
    tally.bytes += touched.values().sum::<f64>();
}

/// The size that the trace saw picks among the elements of an array, and for a sampler that was passed to a function.
/// Several may be left, which will do if they are alike: then the first is returned, with false.
fn sampled_at(site: &Site, footprints: &[Footprint], textures: &[Sampled]) -> Option<(usize, bool)> {
    let mut candidates: Vec<usize> = (0..textures.len()).filter(|at| textures[*at].binding == site.binding).collect();
    if candidates.is_empty() {
        candidates.extend(0..textures.len());
    }
    let matches = |at: &usize| footprints.iter().filter(|it| it.size == textures[*at].texture.size).count();
    let best = candidates
        .iter()
        .copied()
        .rev()
        .max_by_key(matches)
        .filter(|best| footprints.is_empty() || matches(best) > 0)?;
    let own = &textures[best].texture;
    let rivals =
        candidates.iter().map(|at| &textures[*at].texture).filter(|it| footprints.is_empty() || it.size == own.size);
    let is_alike = |it: &Texture| {
        (&it.format, it.size, it.filter, it.anisotropy) == (&own.format, own.size, own.filter, own.anisotropy)
    };
    rivals.clone().all(is_alike).then(|| (best, rivals.clone().all(|it| it.name == own.name)))
}

/// The texels of the rectangle around a footprint. What a fetch costs grows with it, on any device.
fn spanned(footprint: &Footprint) -> f32 {
    let [ux, vx, uy, vy] = footprint.slopes;
    (ux.hypot(uy) + 1.0) * (vx.hypot(vy) + 1.0)
}

/// The smallest of each equal part of the sorted footprints, so that the peak errs high; in the texture's coordinates.
fn slopes(footprints: &[Footprint], sampled: &Sampled) -> Vec<[u32; 4]> {
    let of_row = |row: usize| {
        let footprint = footprints.get(row * footprints.len() / TABLE_ROWS);
        let texels = footprint.map_or(Footprint::ONE_TEXEL, |footprint| footprint.slopes);
        std::array::from_fn(|at| (texels[at] / sampled.texture.size[at % 2].max(1) as f32).to_bits())
    };
    // Neighbouring tiles go to different cores, which should all get the same mixture.
    (0..TABLE_ROWS).map(|row| of_row(row * 13 % TABLE_ROWS)).collect()
}

/// Of the distinct texels that are read. With mipmaps a pixel reads about one of its own, and without them at most four.
fn bytes(sampled: &Sampled, invocations: f64, footprints: &[Footprint]) -> f64 {
    let texture = &sampled.texture;
    let most = if texture.has_mipmaps { 1.0 } else { 4.0 };
    let area = |footprint: &Footprint| {
        let [ux, vx, uy, vy] = footprint.slopes;
        f64::from((ux * vy - vx * uy).abs()).min(most)
    };
    let each =
        if footprints.is_empty() { 1.0 } else { footprints.iter().map(area).sum::<f64>() / footprints.len() as f64 };
    let whole = f64::from(texture.size[0]) * f64::from(texture.size[1]) * f64::from(texture.layers);
    (invocations * each).min(whole) * texture.bytes_per_texel
}
