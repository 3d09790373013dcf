//! The words that state a fact, and those that take it back. All are folded, and parted by `|`.

use super::fact::{Authority, FactKind};

/// What a word does in a sentence.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cue {
    /// States a fact.
    States(FactKind),
    /// States a fact only with an amount.
    Counts(FactKind),
    /// States a fact if the sentence also has one of these strings.
    StatesWith(FactKind, &'static str),
    /// States a fact in a title, or where the sentence names an authority.
    Orders(FactKind),
    /// Says "not" of what follows in its clause.
    Negates,
    /// Denies, supposes or averts what follows in its clause.
    Denies,
    /// Ends what stands before or after it in its clause.
    Lifts,
    /// Asks for what follows, which is a fact only if an authority asks.
    Demands,
    /// Makes the whole sentence a rehearsal, a rumour or a commemoration.
    Unreal,
    /// Shows that the sentence quotes a law, whose sanctions are imposed on nobody.
    Provision,
    /// Sets what it stands with in the distant past.
    Past,
    /// Brings what follows back to the present.
    Recent,
    /// Names an authority, of a known kind or not.
    Official(Option<Authority>),
    /// Holds one of the other words, but means something else.
    Innocent,
}

const GOODS: &str = "vehicle|car|truck|suv|product|unit|model|batch|safety|defect|fault|risk|hazard|contaminat|voluntar|\
    regulator|customer|consumer|batter|device|food|drug|000|million|recall of|recall over|a recall|the recall";
const PEOPLE: &str = "人|男|女|童|孩|婴|员|工人|矿工|学生|客|者|司机|车主|man|men|people|child|boy|girl|baby|driver|worker|\
    passenger|patient|student|victim|crew|pilot|resident|customer|owner|toddler|teen|pedestrian|person|several|many";

pub(super) const WORDS: &[(Cue, &str)] = {
    use Authority::*;
    use Cue::*;
    use FactKind::*;
    &[
        (Negates, "未|无|没有|没|no|not|never|without"),
        (
            Recent,
            "今日|今天|今晨|今年|昨日|昨天|昨夜|昨晚|近日|日前|today|yesterday|overnight|last night|this week|\
            on monday|on tuesday|on wednesday|on thursday|on friday|on saturday|on sunday",
        ),
        (Official(Some(Regulator)), "监管|国务院|总局|管理局|regulator|regulators|watchdog"),
        (
            States(Deaths),
            "遇难|身亡|丧生|罹难|丧命|殉职|溺亡|坠亡|猝死|致死|遇害|致人死亡|人员死亡|多人死亡|抢救无效|不治|\
            当场死亡|不幸死亡|确认死亡|无生命体征|没有生命体征|烧死|砸死|撞死|炸死|夺走了生命|无一生还|无人生还|无一幸免|\
            death toll|fatalities|fatality|fatal|fatally|deadly|lost their lives|lost his life|lost her life|\
            found dead|pronounced dead|confirmed dead|shot dead|perished|loss of life",
        ),
        (StatesWith(Deaths, PEOPLE), "死亡|killed|kills|killing|died|dies|drowned|drowns"),
        (
            Counts(Deaths),
            "死|亡|牺牲|死者|去世|离世|病亡|遗体|夺走|dead|die|kill|deaths|death|toll|bodies|lives|drown",
        ),
        (StatesWith(Missing, PEOPLE), "失联|失踪|被困|被埋|下落不明|unaccounted for|trapped"),
        (Counts(Missing), "missing"),
        (StatesWith(Injured, PEOPLE), "受伤|重伤|injured|injures|injuring|wounded|wounding"),
        (
            Counts(Injured),
            "伤|轻伤|负伤|烧伤|伤者|中毒|送医|hurt|injure|injuries|wounds|hospitalised|hospitalized|sickened|sickens",
        ),
        (Counts(Magnitude), "地震|强震|余震|震级|magnitude|earthquake|quake|tremor|aftershock"),
        (Counts(HazardWarning), "预警|警报|warning|warnings|alert|alerts"),
        (
            States(Verdict),
            "判处|获刑|被判|判刑|罪名成立|败诉|判赔|sentenced|convicted|found guilty|pleads guilty|pleaded guilty|jailed",
        ),
        (
            States(Charge),
            "公诉|审查起诉|起诉指控|检方起诉|起诉书|刑事指控|刑事起诉|被控|indicted|indicts|indictment|charged with|charged over|\
            criminal charges|faces charges|face charges|files charges|filed charges|prosecuted",
        ),
        (
            States(Arrest),
            "被捕|逮捕|批捕|刑拘|拘留|行拘|抓获|落网|被抓|拘捕|被拘|强制措施|被带走|被警方带走|被警方控制|被控制|留置|\
            arrested|arrests|arrest|detained|detains|detain|in custody|into custody",
        ),
        (
            States(Probe),
            "立案|被查|遭查|被调查|遭调查|接受调查|审查调查|监察调查|介入调查|展开调查|启动调查|发起调查|\
            调查组|专案组|彻查|挂牌督办|反垄断调查|突击检查|under investigation|being investigated|\
            criminal investigation|formal investigation|opens investigation|opens probe|launches probe|launches investigation|\
            faces probe|faces investigation|probed|subpoena|subpoenaed|subpoenas|raided",
        ),
        (
            Orders(Probe),
            "开展调查|进行调查|正在调查|已介入|进驻调查|investigation|investigations|investigating|investigates|\
            investigate|probe|probes|probing|inquiry|raid|raids",
        ),
        (States(Recall), "召回"),
        (StatesWith(Recall, GOODS), "recall|recalls|recalled|recalling"),
        (
            States(Lawsuit),
            "起诉|被诉|提起诉讼|发起诉讼|集体诉讼|公益诉讼|告上法庭|告上法院|诉至|状告|提告|遭索赔|被索赔|提起仲裁|\
            lawsuit|lawsuits|sues|sued|sue|suing|class action|class-action|files suit|filed suit|filed a suit|to court|legal action",
        ),
        (
            States(Ban),
            "禁售|禁令|封禁|封杀|被禁|遭禁|下架|叫停|查封|停业整顿|停产整顿|责令停|责令暂停|勒令|吊销|取缔|禁飞|禁赛|\
            黑名单|实体清单|禁止销售|禁止进口|暂停销售|暂停进口|停售|banned|bans|blacklisted|blacklists|barred|\
            pulled from shelves|pulled from sale|ordered to close|ordered to halt|ordered to stop",
        ),
        (
            Orders(Ban),
            "禁止|禁用|关停|停飞|制裁|ban|banning|suspends|suspended|revokes|revoked|grounds|grounded|sanctions|sanctioned",
        ),
        (
            States(Penalty),
            "罚款|被罚|遭罚|罚单|重罚|罚没|被处罚|行政处罚|处以|fined|penalised|penalized|ordered to pay",
        ),
        (Orders(Penalty), "处罚|fines|penalty"),
        (StatesWith(Penalty, "$|€|£|million|billion|yuan|euro|dollar"), "fine"),
        (
            States(Censure),
            "约谈|通报批评|点名批评|被点名|被通报|公开谴责|警示函|监管函|问询函|责令整改|责令改正|限期整改|被问责|\
            免职|撤职|停职|双开|开除党籍|警告处分|censure|censured|censures|reprimand|reprimanded|reprimands|warning letter|\
            rebuked|rebukes",
        ),
        (Orders(Censure), "谴责|summoned|summons"),
        (
            States(Insolvency),
            "破产|债务违约|债券违约|暴雷|爆雷|资不抵债|倒闭|清盘|强制退市|\
            bankruptcy|bankrupt|insolvency|insolvent|defaults on|defaulted|chapter 11|into administration|liquidation",
        ),
        (States(Explosion), "爆炸|爆燃|闪爆|explosion|explosions|explodes|exploded"),
        (StatesWith(Explosion, "kill|dead|injur|hurt|plant|factory|mine|gas|bomb|damage"), "blast"),
        (States(Sinking), "沉没|沉船|翻沉|翻船|capsized|capsizes|capsize"),
        (
            StatesWith(Sinking, "船|轮|艇|ship|boat|ferry|vessel|tanker|trawler|yacht"),
            "倾覆|sinks|sank|sunk|sinking",
        ),
        (
            States(Collapse),
            "坍塌|倒塌|垮塌|塌方|塌陷|山体滑坡|泥石流|溃坝|雪崩|landslide hits|mudslide|avalanche|cave-in",
        ),
        (
            StatesWith(Collapse, "building|bridge|roof|wall|mine|dam|tunnel|crane|block|house"),
            "collapse|collapses|collapsed",
        ),
        (
            States(Fire),
            "火灾|起火|着火|失火|自燃|大火|山火|火情|blaze|wildfire|wildfires|bushfire|caught fire|catches fire|\
            catch fire|on fire|ablaze|into flames|in flames",
        ),
        (
            StatesWith(
                Fire,
                "firefighter|broke out|breaks out|kill|dead|injur|burn|evacuat|destroy|smoke|fire at|fire in",
            ),
            "fire|fires",
        ),
        (
            States(Accident),
            "事故|车祸|相撞|追尾|侧翻|翻车|坠毁|坠机|坠河|坠崖|脱轨|搁浅|触礁|泄漏|踩踏|透水|洪灾|枪击|\
            accident|crash|crashes|crashed|collision|collided|collide|derailed|derails|derailment|overturned|overturns|\
            aground|stampede|spill|gas leak|chemical leak|shooting",
        ),
        (
            States(Breach),
            "数据泄露|信息泄露|隐私泄露|信息遭泄露|数据遭泄露|黑客攻击|网络攻击|勒索软件|被黑客|\
            data breach|data leak|hacked|hackers|cyberattack|cyber attack|cyber-attack|ransomware",
        ),
        (
            States(Accusation),
            "造假|欺诈|涉嫌|被指|被曝|遭投诉|被投诉|投诉|丑闻|虚假宣传|伪造|行贿|受贿|抄袭|存在缺陷|严重缺陷|\
            质量问题|不合格|超标|遭质疑|被质疑|fraud|fraudulent|scandal|accused|accuses|accuse|allegations|falsified|faked|\
            bribery|complaints|complain|defect|defects|defective|contaminated|misconduct",
        ),
        (
            States(Outage),
            "宕机|大面积故障|系统故障|突发故障|大面积停电|服务中断|瘫痪|outage|outages|blackout",
        ),
        (
            States(Layoffs),
            "裁员|欠薪|罢工|拖欠工资|layoffs|lay off|lays off|laid off|job cuts|redundancies|on strike",
        ),
        (
            Denies,
            "不会|不存在|不予|不涉及|不是|并非|免于|免予|幸免|否认|是否|会不会|或将|或被|或遭|或面临|或致|可能|恐|\
            如果|若|一旦|假如|防止|避免|以免|预防|严防|谨防|防范|防控|杜绝|遏制|减少|严禁|不得|考虑|扬言|威胁|保留|险些|差点|\
            将面临|将被|将依法|可处|最高可|可致|可导致|会导致|会造成|一律|\
            nobody|none|neither|nor|denies|denied|deny|didn't|hasn't|haven't|wasn't|weren't|won't|isn't|\
            if|whether|unless|could|might|may be|may have|may face|would|prevent|avoid|avoids|avoided|escapes|escaped|risk of|\
            considers|considering|weighs|mulls|threatens|threatened|possible|potential|rules out|ruled out|fears of|cleared of",
        ),
        (
            Lifts,
            "解除|撤销|撤回|撤诉|驳回|解禁|终止调查|结束调查|lifts|lifted|lifting|drops|dropped|dismisses|dismissed|\
            withdraws|withdrawn|overturns ban|cancelled|canceled",
        ),
        (
            Demands,
            "要求|呼吁|建议|敦促|希望|请求|应当|应该|urge|urges|urged|demand|demands|demanded|demanding|call for|calls for|\
            called for|calling for|call on|calls on|called on|ask|asks|asked|should|want|wants|petition|proposes|proposed",
        ),
        (
            Unreal,
            "演练|模拟|谣言|辟谣|不实|假消息|造谣|周年|drill|drills|simulated|simulation|mock|hoax|rumour|rumours|rumor|rumors|\
            untrue|false report|false reports|anniversary",
        ),
        (
            Provision,
            "以下罚款|以下的罚款|以下有期徒刑|情节严重的,|情节较重的,|构成犯罪的,|行为之一的|情形之一的|\
            punishable by|fines of up to|fine of up to|fined up to",
        ),
        (
            Past,
            "去年|前年|当年|年前|曾经|曾因|曾被|曾遭|曾于|曾在|曾有|曾致|曾受|曾对|曾造成|曾导致|曾发生|曾出现|曾引发|曾多次|曾起火|曾接受|\
            历史上|每年|上世纪|last year|years ago|a year ago|decade ago|decades ago|each year|\
            every year|years after|years since|years earlier",
        ),
        (Official(Some(Police)), "警方|公安|派出所|交警|police|fbi|detectives"),
        (
            Official(Some(Prosecutors)),
            "检察院|检方|检察机关|司法部|prosecutor|prosecutors|justice department|\
            department of justice|doj|attorney general",
        ),
        (
            Official(Some(Securities)),
            "证监会|证监局|证券交易委员会|证券监管|交易所|上交所|深交所|sec|csrc|securities regulator|\
            securities and exchange commission|stock exchange",
        ),
        (
            Official(Some(Banking)),
            "银保监|金融监管|央行|人民银行|central bank|banking regulator|financial regulator",
        ),
        (
            Official(Some(Market)),
            "市场监管|市场监督|市监|药监|联邦贸易委员会|ftc|fda|samr|market regulator|antitrust regulator|\
            competition authority|competition watchdog|federal trade commission|food and drug administration",
        ),
        (
            Official(Some(Internet)),
            "网信办|工信部|通信管理局|fcc|ofcom|data protection|internet regulator|privacy regulator",
        ),
        (
            Official(Some(Transport)),
            "民航局|交通运输部|海事局|nhtsa|faa|ntsb|aviation authority|aviation regulator",
        ),
        (Official(Some(Environment)), "生态环境部|生态环境局|环保局|环保部门|epa|environment agency"),
        (Official(Some(Tax)), "税务局|税务总局|税务部门|irs|tax authority|tax authorities"),
        (Official(Some(Discipline)), "纪委|监委|纪检|廉政公署|anti-corruption|anti-graft"),
        (
            Official(None),
            "部门|当局|政府|官方|法院|教育局|卫健委|商务部|欧盟|海关|\
            authorities|authority|government|ministry|officials|agency|commission|court|judge|\
            inspectors|congress|senate|eu|council",
        ),
        (
            Innocent,
            "不起火|不着火|不自燃|不爆炸|不裁员|防追尾|披露不实|宣传不实|陈述不实|不实宣传|不实陈述|恐袭|若羌|周年庆|\
            未来|未成年|无锡|无人机|无人驾驶|无效|无证|无法|无辜|无故|无线|无论|无症状|毫无|若干|恐怖|恐慌|淹没|没收|疫情防控|\
            塌方式|死亡率|病死率|致死率|死亡威胁|死亡证明|死刑|死角|生死|伤害|伤心|伤亡|被控股|爆炸式|爆炸性|信息爆炸|召回大使|沉没成本|\
            无偿|事故率|事故隐患|火灾隐患|火灾风险|火灾防控|投诉电话|投诉举报|投诉热线|投诉渠道|预警机|\
            death penalty|death threat|death threats|death row|death rate|cardiac arrest|ban ki-moon|space probe|lunar probe|\
            mars probe|under fire|opening fire|open fire|opened fire|crash test|crash tests|crash course|by accident|not only|no fewer than|\
            no less than|no longer|penalty kick|penalty area|penalty shootout|early warning|on the grounds|shooting star",
        ),
    ]
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_folded_and_has_one_cue() {
        let mut seen = std::collections::HashSet::new();
        for word in WORDS.iter().flat_map(|row| row.1.split('|')) {
            assert!(
                !word.is_empty() && word == webmine_text::fold_str(word.trim()) && seen.insert(word),
                "{word}"
            );
        }
    }
}
