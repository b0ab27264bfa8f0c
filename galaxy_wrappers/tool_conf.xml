<!-- The tools in the order of use, for a server that loads them from a clone.
     Written by `python -m generator` from the tools' declarations. -->
<toolbox tool_path="${tool_conf_dir}">
    <section id="chromlineage" name="chromlineage">
        <tool file="chromlineage_run.xml"/>
        <tool file="chromlineage_demo.xml"/>
        <tool file="chromlineage_pseudobulk.xml"/>
        <tool file="chromlineage_check.xml"/>
        <tool file="chromlineage_master_list.xml"/>
        <tool file="chromlineage_binarize.xml"/>
        <tool file="chromlineage_quantify.xml"/>
        <tool file="chromlineage_levels.xml"/>
        <tool file="chromlineage_infer_tree.xml"/>
        <tool file="chromlineage_motif_scan.xml"/>
        <tool file="chromlineage_snapshot_index.xml"/>
        <tool file="chromlineage_qda_rescue.xml"/>
        <tool file="chromlineage_summarize.xml"/>
        <tool file="chromlineage_enrichment.xml"/>
        <tool file="chromlineage_branches.xml"/>
        <tool file="chromlineage_expression.xml"/>
        <tool file="chromlineage_compare.xml"/>
        <tool file="chromlineage_locus_cluster.xml"/>
        <tool file="chromlineage_tree_cocluster.xml"/>
        <tool file="chromlineage_stability.xml"/>
        <tool file="chromlineage_report.xml"/>
        <tool file="chromlineage_export_anndata.xml"/>
    </section>
</toolbox>
