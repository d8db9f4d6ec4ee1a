//! Is each planted limit named rightly, whatever the order of the draws?

use crate::planted::Planted;
use scene_kit::content::noise;

const COSTS: [&str; 7] = ["vertex", "raster", "fragment", "texture", "blend", "compute", "overhead"];

pub fn run(planted: &Planted, runs: u32) -> bool {
    println!("\n{:?}", planted.program);
    let mut right_runs = 0;
    for run in 0..runs {
        let mut order: Vec<_> = noise(COSTS.len(), run + 1).into_iter().zip(COSTS).collect();
        order.sort_unstable();
        let order: Vec<&str> = order.into_iter().map(|(_, cost)| cost).collect();
        planted.capture(&format!("--costs {}", order.join(",")), "limiters.rtk");
        let profile = planted.profile("limiters.rtk");
        let mut draws = &profile["draws"].as_array().unwrap()[..];
        let tiny_draws = draws.len() + 1 - COSTS.len();
        let mut wrong = Vec::new();
        for cost in &order {
            let own = draws.split_off(..if *cost == "overhead" { tiny_draws } else { 1 }).unwrap();
            let misnamed = own.iter().find(|draw| draw["bottleneck"] != *cost);
            wrong.extend(misnamed.map(|draw| format!("  WRONG: {cost} was named {}", draw["bottleneck"])));
        }
        println!("{}{}", order.join(" "), wrong.concat());
        right_runs += u32::from(wrong.is_empty());
    }
    println!("all {} named rightly in {right_runs} runs of {runs}", COSTS.len());
    right_runs * 10 >= runs * 9
}
